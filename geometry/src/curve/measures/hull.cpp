#include <shrom/geometry/morphometry.hpp>

#include <algorithm>

namespace shrom::geometry {

/// Andrew's monotone chain: the lower half from left to right, and then the upper half back.
Outline convex_hull(OutlineView points) {
  Outline sorted(points.begin(), points.end());
  std::ranges::sort(sorted, {}, [](const Point& point) { return std::pair(point.x(), point.y()); });
  Outline hull;
  for (int half = 0; half < 2 && !sorted.empty(); ++half) {
    const std::size_t start = hull.size();
    for (const Point& point : sorted) {
      while (hull.size() >= start + 2 && cross(hull.back() - hull.end()[-2], point - hull.back()) <= 0.0)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();  // It begins the other half.
    std::ranges::reverse(sorted);
  }
  return hull;
}

/// The outline passes the hull's corners in their order, so each of its points lies behind the edge from the last one.
double deepest_dent(OutlineView outline, OutlineView hull) {
  if (hull.size() < 3) return 0.0;
  const std::size_t start = std::ranges::find(outline, hull[0]) - outline.begin();
  double deepest = 0.0;
  std::size_t next = 0;
  Line edge{hull[0], Point::Zero()};
  for (std::size_t k = 0; k < outline.size(); ++k) {
    const Point& point = outline[(start + k) % outline.size()];
    if (point == hull[next]) {
      next = (next + 1) % hull.size();
      edge = {point, (hull[next] - point).normalized()};
    }
    deepest = std::max(deepest, edge.height(point));
  }
  return deepest;
}

double extent(OutlineView points, const Point& direction) {
  const auto [first, last] = std::ranges::minmax(points, {}, [&](const Point& point) { return point.dot(direction); });
  return (last - first).dot(direction);
}

/// Rotating calipers: one of the two lines lies along an edge, and the furthest point moves on as the edge does.
Point slimmest_direction(OutlineView hull) {
  const std::size_t n = hull.size();
  Point best(1, 0);
  double least = HUGE_VAL;
  std::size_t furthest = 1;
  for (std::size_t i = 0; n >= 3 && i < n; ++i) {
    const Line edge{hull[i], (hull[(i + 1) % n] - hull[i]).normalized()};
    furthest = std::max(furthest, i + 1);
    while (furthest < i + n && edge.height(hull[(furthest + 1) % n]) >= edge.height(hull[furthest % n])) ++furthest;
    const double width = edge.height(hull[furthest % n]);
    if (width >= least) continue;
    least = width;
    best = edge.direction;
  }
  return best;
}

}  // namespace shrom::geometry
