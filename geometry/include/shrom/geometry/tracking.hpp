#pragma once

// Follows the bodies of a film from frame to frame. docs/tracking.md gives the method.

#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/shapes.hpp>

#include <array>

namespace shrom::geometry {

/// One body in one frame.
struct Body {
  Index frame = 0;  ///< Its position in the film.
  BodyContours contours;
  Index track = 0;
  AreaMoments moments;
  Box box;
  bool attached = false;  ///< Whether it touches a wall or the apparatus.
  /// Its groups with the frame before and with the frame after; -1 at the ends of the film.
  Index group_before = -1;
  Index group_after = -1;
};

/// The bodies of two successive frames that become one another. Usually there is one on each side. One side is empty
/// if a body appears or vanishes.
struct Group {
  Index frame = 0;  ///< The earlier of the two.
  std::vector<Index> before;
  std::vector<Index> after;
  Point shift = Point::Zero();  ///< How far it moves between the frames. It is a guess if a side is empty.
};

enum class EventKind : std::uint8_t { split, merge, appear, vanish, attach, detach };
inline constexpr std::array event_names{"split", "merge", "appear", "vanish", "attach", "detach"};

/// What happens between a frame and the next. Through a split or a merge, the track of the most alike body goes on,
/// so it stands on both sides.
struct Event {
  EventKind kind;
  Index frame;
  std::vector<Index> from;  ///< Tracks.
  std::vector<Index> to;
};

struct Tracks {
  std::vector<Index> shapes;  ///< For each frame, the shape that it is.
  std::vector<double> times;

  std::vector<Body> bodies;       ///< Frame by frame.
  std::vector<Index> first_body;  ///< Those of frame k are from first_body[k] up to first_body[k + 1].
  std::vector<Group> groups;      ///< Interval by interval.
  std::vector<Index> first_group;

  std::vector<std::vector<Index>> tracks;  ///< The bodies of each, in order of time. A flicker leaves a gap.
  std::vector<Event> events;               ///< In order of time.

  [[nodiscard]] Index frames() const { return std::ssize(shapes); }
  /// The listed bodies of the tracked shapes as one shape, with the inside to the left of each edge.
  [[nodiscard]] Shape outlines(const Shapes& film, std::span<const Index> listed) const;
};

/// A body that is missing from up to so many frames in a row keeps its track.
inline constexpr Index longest_flicker = 2;

/// Tracks the listed shapes as one film, such as one of Shapes::sequences(), at their times or else at 0, 1, 2, ...
/// Throws InputError unless the times rise, or if a shape is past the limits.
[[nodiscard]] Tracks track(const Shapes& film, std::span<const Index> frames, int threads = 0);

/// The same at the given times, one a frame.
[[nodiscard]] Tracks track(const Shapes& film, std::span<const Index> frames, std::span<const double> times,
                           int threads = 0);

}  // namespace shrom::geometry
