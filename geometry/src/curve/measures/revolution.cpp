#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/revolution.hpp>

#include <numbers>

namespace shrom::geometry {

Mass revolved_volume(ShapeView shape, const Point& direction) {
  Mass total;
  Nesting nesting;
  nesting.find(shape);
  for (Index b = 0; b < shape.bodies(); ++b) {
    const OutlineView body = shape.body(b);
    const Point centre = centroid(ShapeView{shape.points, shape.offsets.subspan(b, 2)});
    // By Green's theorem, pi times the integral of |r| over the area is -pi/2 times that of r |r| dx around it.
    // Simpson's rule is exact for that and its moment, on any edge that stays on one side of the axis.
    double volume = 0.0;
    double moment = 0.0;
    for (Index i = 0, before = std::ssize(body) - 1; i < std::ssize(body); before = i++) {
      const Point step = body[i] - body[before];
      for (const auto& [part, weight] : {std::pair(0.0, 1.0), {0.5, 4.0}, {1.0, 1.0}}) {
        const Point point = body[before] - centre + part * step;
        const double r = cross(direction, point);
        const double slice = -std::numbers::pi / 12 * weight * r * std::abs(r) * step.dot(direction);
        volume += slice;
        moment += slice * point.dot(direction);
      }
    }
    if (volume == 0.0) continue;
    const double amount = nesting.sign(b) * std::abs(volume);
    total.amount += amount;
    total.centre += amount * (centre + moment / volume * direction);
  }
  if (total.amount != 0.0) total.centre /= total.amount;
  return total;
}

Point long_direction(std::span<const ShapeView> shapes) {
  Point doubled = Point::Zero();  // Directions with their angles doubled, so that opposite ones add up.
  for (const ShapeView shape : shapes) {
    const Point centre = centroid(shape);
    for (Index b = 0; b < shape.bodies(); ++b) {
      const OutlineView body = shape.body(b);
      for (Index i = 0, before = std::ssize(body) - 1; i < std::ssize(body); before = i++) {
        const Point p = (body[i] + body[before]) / 2 - centre;
        doubled += (body[i] - body[before]).norm() * Point(p.x() * p.x() - p.y() * p.y(), 2 * p.x() * p.y());
      }
    }
  }
  const double angle = std::atan2(doubled.y(), doubled.x()) / 2;
  return {std::cos(angle), std::sin(angle)};
}

}  // namespace shrom::geometry
