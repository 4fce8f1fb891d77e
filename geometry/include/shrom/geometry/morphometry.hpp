#pragma once

// The numbers that describe one body. docs/measuring.md defines each. Outlines run anticlockwise.

#include <shrom/geometry/domain.hpp>

namespace shrom::geometry {

/// Anticlockwise, and without points along its edges.
[[nodiscard]] Outline convex_hull(OutlineView points);

/// How far an outline lies behind the edges of its own hull, at most.
[[nodiscard]] double deepest_dent(OutlineView outline, OutlineView hull);

/// How far the points spread along a unit vector.
[[nodiscard]] double extent(OutlineView points, const Point& direction);

/// The direction of the two closest parallel lines that hold a convex outline between them.
[[nodiscard]] Point slimmest_direction(OutlineView hull);

/// The width of the narrowest place that has the body wider by `noise` on both sides of it. NaN if there is none.
[[nodiscard]] double narrowest_neck(OutlineView outline, double noise);

/// Where a body sits on a wall.
struct Contact {
  double width = NAN;  ///< From the first point of contact along the wall to the last.
  /// In degrees, through the body, at the end of lesser x, or on an upright wall of lesser y.
  double left_angle = NAN;
  double right_angle = NAN;  ///< At the other end.
};

/// `wall` has the body to its left. `pixel` is that of the image that the outline was traced from, or 0 if it is exact.
/// All is NaN if the body does not touch the wall.
[[nodiscard]] Contact contact_with(OutlineView outline, const Line& wall, double pixel);

/// The same for the longest stretch of the outline whose edges are flagged as lying on the apparatus.
[[nodiscard]] Contact contact_along(OutlineView outline, std::span<const std::uint8_t> flags, double pixel);

}  // namespace shrom::geometry
