#pragma once

// Shapes here have their inside to the left of each edge, and walls have the open side to their left.

#include <shrom/geometry/domain.hpp>

namespace shrom::geometry {

/// Cuts shapes along a line. A result is valid until the next call, and must not be passed to it. Once the cutter has
/// seen shapes as large, it allocates nothing.
///
/// With a `margin`, the cut runs so far to the left of the line, and the cut ends go on straight down to it. That is
/// for traced outlines, which are not to be trusted in the last fraction of a pixel.
class Cutter {
 public:
  /// The part on the open side of a wall, closed along it.
  const Shape& clip(ShapeView oriented, const Line& wall, double margin = 0.0);
  /// The part to the left of a mirror, joined with its image. Here contours may run either way.
  const Shape& unfold(ShapeView shape, const Line& mirror, double margin = 0.0);

 private:
  /// Puts the contours that lie wholly to the left into the result, and the left stretches of the others into the arcs.
  void cut(ShapeView shape, const Line& line, double margin);

  Shape result_;
  Shape arcs_;  // Each runs from the line to the line.
  std::vector<Index> by_start_;
  std::vector<Index> by_end_;
  std::vector<Index> next_;
};

/// Cutter::clip, for a single use.
[[nodiscard]] Shape clip(ShapeView oriented, const Line& wall);

/// The edges that face a wall, and lie within some tolerance of it or beyond it.
struct Wetting {
  double length = 0.0;
  double height = 0.0;  ///< Their mean, above the wall.
};

[[nodiscard]] Wetting wetting(ShapeView oriented, const Line& wall, double tolerance);

/// The shape with those edges pushed `depth` into the wall, as if the liquid went on there.
[[nodiscard]] Shape extend_through(ShapeView oriented, const Line& wall, double tolerance, double depth);

}  // namespace shrom::geometry
