#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/outline.hpp>

#include <algorithm>

namespace shrom::geometry {

void append_points(OutlineView body, std::span<const std::uint8_t> flags, std::vector<Point>& points,
                   std::vector<std::uint8_t>& contact) {
  points.insert(points.end(), body.begin(), body.end());
  if (contact.empty() && std::ranges::count(flags, 0) == std::ssize(flags)) return;
  contact.resize(points.size());
  std::ranges::copy(flags, contact.end() - std::ssize(body));
}

// Sums are taken about the first point, so that a small outline far from the origin loses no digits.

double signed_area(OutlineView outline) {
  double twice = 0.0;
  for (Index i = 2; i < std::ssize(outline); ++i) twice += cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
  return twice / 2;
}

double perimeter(OutlineView outline) {
  if (outline.empty()) return 0.0;
  double length = (outline.front() - outline.back()).norm();
  for (Index i = 1; i < std::ssize(outline); ++i) length += (outline[i] - outline[i - 1]).norm();
  return length;
}

Box bounds(OutlineView points) {
  // In plain numbers, which stay in registers.
  double left = HUGE_VAL;
  double bottom = HUGE_VAL;
  double right = -HUGE_VAL;
  double top = -HUGE_VAL;
  for (const Point& point : points) {
    left = std::min(left, point.x());
    bottom = std::min(bottom, point.y());
    right = std::max(right, point.x());
    top = std::max(top, point.y());
  }
  return {{left, bottom}, {right, top}};
}

bool contains(OutlineView outline, const Point& point) {
  bool inside = false;
  for (Index i = 0, before = std::ssize(outline) - 1; i < std::ssize(outline); before = i++) {
    const Point a = outline[before] - point;
    const Point b = outline[i] - point;
    // The ray from the point along +x crosses an edge that spans its height and lies to its right.
    const bool spans_height = (a.y() > 0) != (b.y() > 0);
    if (spans_height && (cross(a, b) > 0) == (b.y() > 0)) inside = !inside;
  }
  return inside;
}

double area(ShapeView shape) {
  const Nesting& nesting = nesting_of(shape);
  double sum = 0.0;
  for (Index b = 0; b < shape.bodies(); ++b) sum += nesting.sign(b) * std::abs(signed_area(shape.body(b)));
  return sum;
}

double perimeter(ShapeView shape) {
  double sum = 0.0;
  for (Index b = 0; b < shape.bodies(); ++b) sum += perimeter(shape.body(b));
  return sum;
}

Point centroid(ShapeView shape) {
  const OutlineView all = shape.all_points();
  if (all.empty()) return Point::Zero();
  const Nesting& nesting = nesting_of(shape);
  // The mean of the centres (u + v) / 3 of a fan of triangles, weighted by their doubled areas u x v.
  Point moment = Point::Zero();
  double total = 0.0;
  for (Index b = 0; b < shape.bodies(); ++b) {
    const OutlineView body = shape.body(b);
    Point body_moment = Point::Zero();
    double twice = 0.0;
    for (Index i = 2; i < std::ssize(body); ++i) {
      const Point u = body[i - 1] - body[0];
      const Point v = body[i] - body[0];
      twice += cross(u, v);
      body_moment += cross(u, v) * (u + v);
    }
    if (twice == 0.0) continue;
    const Point about_first_point = body_moment / 3 + twice * (body[0] - all[0]);
    moment += nesting.sign(b) * std::copysign(1.0, twice) * about_first_point;
    total += nesting.sign(b) * std::abs(twice);
  }
  if (total > 0.0) return all[0] + moment / total;
  for (const Point& point : all) moment += point - all[0];
  return all[0] + moment / static_cast<double>(all.size());
}

void resample(OutlineView outline, Index count, Outline& out) {
  const Index n = std::ssize(outline);
  const double spacing = perimeter(outline) / static_cast<double>(count);
  out.resize(out.size() + count);
  const std::span<Point> samples = std::span(out).last(count);
  double start = 0.0;  // The arc length at which edge i starts.
  Index taken = 0;
  for (Index i = 0; i < n; ++i) {
    const Point& corner = outline[i];
    const Point edge = outline[i + 1 < n ? i + 1 : 0] - corner;
    const double length = edge.norm();
    const Point direction = length > 0.0 ? Point(edge / length) : edge;
    // The last edge takes any samples that rounding has left over.
    for (; taken < count && (taken * spacing < start + length || i == n - 1); ++taken) {
      samples[taken] = corner + (taken * spacing - start) * direction;
    }
    start += length;
  }
}

}  // namespace shrom::geometry
