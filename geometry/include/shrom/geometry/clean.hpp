#pragma once

#include <shrom/geometry/box_tree.hpp>

namespace shrom::geometry {

/// Whether the outline is a body at all: three points or more, and not all on one line.
[[nodiscard]] bool encloses_area(OutlineView outline);

/// Whether any contour is.
[[nodiscard]] bool has_body(ShapeView shape);

/// Throws InputError if a coordinate is not finite, or the shape has more points or bodies than the limits.
void check_limits(ShapeView shape);

/// Puts a shape into the one form that all ways of writing it share. Each contour runs from its leftmost corner,
/// without repeated points or points inside a straight edge: an outline anticlockwise, and a hole clockwise. The
/// contours are in order of those corners. Those that enclose nothing, and copies of another, are left out. Throws
/// InputError if no body is left, or check_limits does.
class Cleaner {
 public:
  /// The result is valid until the next call.
  const Shape& operator()(ShapeView shape, Holes holes = Holes::keep);

 private:
  void sort_without_copies();

  Shape corners_;             // The contours reduced to their corners, and in the end the result.
  Shape sorted_;              // The same in order, without copies.
  std::vector<Index> order_;  // The contours of corners_, from left to right.
};

}  // namespace shrom::geometry
