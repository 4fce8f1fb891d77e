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
  /// An amount is a push in sizes of the obstacle, or what a hole is divided by less 1. It is doubled until it is
  /// enough, and the last interval is then halved so often that the result is as good as continuous in the shape.
  static constexpr double first_amount = 1.0 / 64;
  static constexpr int halvings = 12;
  static constexpr double most_shrinking = 16;
  static constexpr double most_push = 1e6;

  void operator()(Shape& shape);

 private:
  /// The contour that is in its way, or itself if it is a hole in nothing.
  [[nodiscard]] std::optional<Index> obstacle(const Shape& shape, Index contour, bool is_hole) const;
  /// Returns whether it has found room.
  bool make_room(Shape& shape, Index contour, bool is_hole, Index obstacle);

  std::vector<double> areas_;  // Signed.
  std::vector<Index> order_;
  std::vector<std::pair<Index, Box>> settled_;
  Outline original_;
  Shape kept_;
};

}  // namespace shrom::geometry
