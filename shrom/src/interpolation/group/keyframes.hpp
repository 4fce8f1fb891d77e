#pragma once

#include <shrom/geometry/tracking.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// The frames on each side of an interval that its path takes into account. A third has not been found to help.
inline constexpr Index frames_around = 2;
inline constexpr Index most_keyframes = 2 + 2 * frames_around;

/// One group of bodies in the frames around an interval.
struct Keyframes {
  std::vector<geometry::Shape> shapes;  ///< With the inside to the left of each edge.
  std::vector<double> times;            ///< Scaled so that the interval runs from 0 to 1.
  Index first = 0;                      ///< The interval lies between this keyframe and the next.

  [[nodiscard]] Index size() const { return std::ssize(shapes); }
  /// On how many sides of the interval there is a further keyframe.
  [[nodiscard]] Index known_sides() const { return (first > 0 ? 1 : 0) + (first + 2 < size() ? 1 : 0); }
  [[nodiscard]] const geometry::Shape& start() const { return shapes[first]; }
  [[nodiscard]] const geometry::Shape& end() const { return shapes[first + 1]; }
};

/// What the bodies of a frame are so many frames later, or with a negative count earlier. Nothing if other bodies split
/// from them or merge with them on the way, or they vanish.
[[nodiscard]] std::vector<Index> frames_on(const geometry::Tracks& tracks, std::vector<Index> bodies, Index frames);

/// The bodies `before` and `after` of two frames, and what they are further out at the same stride, for as long as
/// nothing else splits from them or merges with them.
[[nodiscard]] Keyframes keyframes_around(const geometry::Shapes& film, const geometry::Tracks& tracks,
                                         std::vector<Index> before, std::vector<Index> after);

}  // namespace shrom
#pragma GCC visibility pop
