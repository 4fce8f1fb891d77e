#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// What a shape's features leave out.
struct Pose {
  Point position = Point::Zero();  ///< Of the centroid.
  double size = 1.0;               ///< The square root of the area, or a length if the representation says so.
  double angle = 0.0;              ///< In radians, anticlockwise with y up; 0 unless rotation is removed.
};

/// Moves each point p to `to` + scale * R(angle) (p - `from`).
inline void transform(std::span<Point> points, const Point& from, double scale, double angle, const Point& to) {
  const Point x = scale * Point(std::cos(angle), std::sin(angle));
  const Point y(-x.y(), x.x());
  for (Point& point : points) point = to + ((point.x() - from.x()) * x + (point.y() - from.y()) * y);
}

}  // namespace shrom::geometry
