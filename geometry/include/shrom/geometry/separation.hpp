#pragma once

#include <shrom/geometry/outline.hpp>

#include <optional>

namespace shrom::geometry {

/// Makes a sound shape of simple contours that a decoder has placed, outlines anticlockwise and holes clockwise. A body
/// that overlaps a larger one is pushed away from it, just far enough. A hole is shrunk until it lies within a body,
/// and is left out if it never does. The report repeats it in apps/report/web/separation.js; `./run test browser`
/// checks that the two agree.
class Separator {
 public:
  // A body is pushed by an `amount` times the obstacle's size, and a hole is scaled by 1 / (1 + amount). The amount is
  // doubled until it is enough, and then found by bisection.

  /// The first amount that is tried. It is small, since most overlaps are slight.
  static constexpr double first_amount = 1.0 / 64;
  /// The steps of the bisection: enough for the result to be as good as continuous in the shape.
  static constexpr int halvings = 12;
  /// A hole that does not fit at this amount lies in no body, and is left out.
  static constexpr double most_shrinking = 16;
  /// A push always finds room in the end, so this only makes sure that the search stops.
  static constexpr double most_push = 1e6;

  void operator()(Shape& shape);

 private:
  /// The contour that is in its way, or itself if it is a hole in nothing.
  [[nodiscard]] std::optional<Index> obstacle(const Shape& shape, Index contour, bool is_hole) const;
  /// Returns whether it has found room.
  bool make_room(Shape& shape, Index contour, bool is_hole, Index obstacle);

  std::vector<double> areas_;                   // The signed area of each contour.
  std::vector<Index> order_;                    // The contours from the largest down.
  std::vector<std::pair<Index, Box>> settled_;  // Those that have their place, with their boxes.
  Outline original_;                            // The contour that is being moved, as it was given.
  Shape kept_;                                  // The shape without the holes that found no room.
};

}  // namespace shrom::geometry
