#pragma once

#include <shrom/geometry/box_tree.hpp>

namespace shrom::geometry {

/// Whether the outline is a body at all: three points or more, and not all on one line.
[[nodiscard]] bool encloses_area(OutlineView outline);

/// Whether any contour is.
[[nodiscard]] bool has_body(ShapeView shape);

/// Throws InputError if a coordinate is not finite, or the shape has more points or bodies than the limits.
void check_limits(ShapeView shape);

/// Puts a shape into the one form that all ways of writing it share. Each body runs anticlockwise from its leftmost
/// corner, without repeated points or points inside a straight edge; the bodies are in order of those corners.
/// Contours that enclose nothing, and contours inside another (holes, glare spots), are left out.
/// Throws InputError if no body is left, or check_limits does.
class Cleaner {
 public:
  /// The result is valid until the next call.
  const Shape& operator()(ShapeView shape);

 private:
  /// Whether a body under the node encloses `inner`, or is an earlier copy of it.
  [[nodiscard]] bool is_enclosed(Index inner, Index node);

  Shape corners_;
  Shape cleaned_;
  std::vector<Index> order_;
  BodyTree bodies_;
  std::vector<double> areas_;
};

}  // namespace shrom::geometry
