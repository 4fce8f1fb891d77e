#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// How much of something there is, and where its centre lies.
struct Mass {
  double amount = 0.0;
  Point centre = Point::Zero();
};

/// The volume of the solids whose silhouettes the bodies are. Each turns about the line through its own centroid
/// along `direction`, a unit vector; where its two sides differ, each makes half a turn. A hole is a cavity.
[[nodiscard]] Mass revolved_volume(ShapeView shape, const Point& direction);

/// The unit vector along which the shapes' outlines spread most about their centroids.
[[nodiscard]] Point long_direction(std::span<const ShapeView> shapes);

}  // namespace shrom::geometry
