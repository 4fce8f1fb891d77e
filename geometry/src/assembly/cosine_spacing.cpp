#include <shrom/geometry/cosine_spacing.hpp>
#include <shrom/geometry/morphometry.hpp>

#include <algorithm>

namespace shrom::geometry {

Point chord_direction(OutlineView outline) {
  const Outline hull = convex_hull(outline);
  const Index n = std::ssize(hull);
  // As one end goes round the hull, the point furthest from its edge goes round too: rotating calipers.
  Point longest = Point::Zero();
  for (Index i = 0, far = 1; i < n; ++i) {
    const Point edge = hull[(i + 1) % n] - hull[i];
    const auto height = [&](Index k) { return cross(edge, hull[k % n] - hull[i]); };
    while (far < i + n && height(far + 1) >= height(far)) ++far;
    for (const Index end : {i, i + 1}) {
      const Point span = hull[far % n] - hull[end % n];
      if (span.squaredNorm() > longest.squaredNorm()) longest = span;
    }
  }
  return longest.normalized();
}

void space_by_cosine(OutlineView outline, const Point& chord, Tour& tour) {
  // Of the angle. The parameter runs evenly along each piece of an edge, so the pieces must be shorter than the steps.
  constexpr double longest_piece = 0.01;
  // The angle that a chord's length across the chord counts as. Without it, a blunt tail would get no samples.
  constexpr double angle_across = 0.5;
  const auto along = [&](const Point& point) { return point.dot(chord); };
  const double nose = along(std::ranges::min(outline, {}, along));
  const double length = along(std::ranges::max(outline, {}, along)) - nose;
  const auto station = [&](const Point& point) {
    return std::clamp(2 * (along(point) - nose) / length - 1, -1.0, 1.0);
  };

  tour.clear();
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Point& from = outline[i];
    const Point edge = outline[(i + 1) % outline.size()] - from;
    const double first = station(from);
    const double last = station(from + edge);
    const double sweep = std::acos(last) - std::acos(first);
    const auto pieces = static_cast<Index>(std::abs(sweep) / longest_piece) + 1;
    const double step = sweep / static_cast<double>(pieces);
    double part = 0.0;  // Of the edge, where the piece begins.
    for (Index k = 1; k <= pieces; ++k) {
      const double next =
          k < pieces ? (std::cos(std::acos(first) + static_cast<double>(k) * step) - first) / (last - first) : 1.0;
      tour.add(from + part * edge, std::hypot(step, angle_across * (next - part) * edge.norm() / length), false);
      part = next;
    }
  }
  tour.normalise();
}

}  // namespace shrom::geometry
