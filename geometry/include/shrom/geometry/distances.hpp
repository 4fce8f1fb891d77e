#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// Distances between the boundaries of two shapes, where they lie and in their units. Every point of every edge counts,
/// so they do not depend on how densely either is sampled.
struct OutlineDistances {
  double hausdorff;  ///< The farthest that a point of one is from the other.
  double chamfer;    ///< The mean distance from one to the other by arc length, averaged over both directions.
};

/// Good to about 1e-3 of the Hausdorff distance. NaN if a shape has no points, or one that is not finite.
[[nodiscard]] OutlineDistances outline_distances(ShapeView a, ShapeView b);

/// The area of the bodies over that of their convex hull: 1 for one convex body, and 0 without area.
[[nodiscard]] double solidity(ShapeView shape);

}  // namespace shrom::geometry
