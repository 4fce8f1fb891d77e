#pragma once

// Shapes here have their inside to the left of each edge, and walls have the open side to their left.

#include <shrom/geometry/shapes.hpp>

namespace shrom::geometry {

/// The part of a shape on the open side of a wall, closed along it.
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
