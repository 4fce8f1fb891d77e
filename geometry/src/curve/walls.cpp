#include <shrom/geometry/walls.hpp>

#include <algorithm>
#include <numeric>

namespace shrom::geometry {
namespace {

/// An edge faces a wall if it runs within 45 degrees of the wall's direction.
bool is_wetted(const Point& from, const Point& to, const Line& wall, double tolerance) {
  const Point step = to - from;
  return std::max(wall.height(from), wall.height(to)) <= tolerance &&
         step.dot(wall.direction) >= std::abs(cross(wall.direction, step));
}

/// Appends the stretches of a contour that lie on the open side. Each runs from the wall to the wall.
void cut_into_arcs(OutlineView contour, Index start_beyond, const Line& wall, std::vector<Outline>& arcs) {
  const Index n = std::ssize(contour);
  for (Index k = 0; k < n; ++k) {
    const Point& from = contour[(start_beyond + k) % n];
    const Point& to = contour[(start_beyond + k + 1) % n];
    const double from_height = wall.height(from);
    const double to_height = wall.height(to);
    if (from_height <= 0.0 && to_height > 0.0) arcs.emplace_back();
    if ((from_height > 0.0) != (to_height > 0.0)) {
      const Point crossing = from + from_height / (from_height - to_height) * (to - from);
      arcs.back().emplace_back(crossing - wall.height(crossing) * wall.normal());
    }
    if (to_height > 0.0) arcs.back().push_back(to);
  }
}

}  // namespace

Shape clip(ShapeView oriented, const Line& wall) {
  Shape clipped;
  std::vector<Outline> arcs;
  for (Index b = 0; b < oriented.bodies(); ++b) {
    const OutlineView contour = oriented.body(b);
    const auto beyond = std::ranges::find_if(contour, [&](const Point& point) { return wall.height(point) <= 0.0; });
    if (beyond == contour.end()) {
      clipped.add_body(contour);
    } else {
      cut_into_arcs(contour, beyond - contour.begin(), wall, arcs);
    }
  }

  // Along the wall, ends and starts of arcs take turns. So the k-th end leads on to the k-th start.
  const auto along = [&](const Point& point) { return point.dot(wall.direction); };
  std::ranges::sort(arcs, {}, [&](const Outline& arc) { return along(arc.back()); });
  std::vector<Index> next(arcs.size());
  std::iota(next.begin(), next.end(), 0);
  std::ranges::sort(next, {}, [&](Index arc) { return along(arcs[arc].front()); });
  for (Index first = 0; first < std::ssize(arcs); ++first) {
    if (arcs[first].empty()) continue;
    for (Index arc = first; !arcs[arc].empty(); arc = next[arc]) {
      clipped.points.insert(clipped.points.end(), arcs[arc].begin(), arcs[arc].end());
      arcs[arc].clear();
    }
    clipped.end_body();
  }
  return clipped;
}

Wetting wetting(ShapeView oriented, const Line& wall, double tolerance) {
  Wetting wet;
  for (Index b = 0; b < oriented.bodies(); ++b) {
    const OutlineView contour = oriented.body(b);
    for (Index i = 0, before = std::ssize(contour) - 1; i < std::ssize(contour); before = i++) {
      if (!is_wetted(contour[before], contour[i], wall, tolerance)) continue;
      const double length = (contour[i] - contour[before]).norm();
      wet.length += length;
      wet.height += length * wall.height((contour[before] + contour[i]) / 2);
    }
  }
  if (wet.length > 0.0) wet.height /= wet.length;
  return wet;
}

Shape extend_through(ShapeView oriented, const Line& wall, double tolerance, double depth) {
  Shape extended;
  for (Index b = 0; b < oriented.bodies(); ++b) {
    const OutlineView contour = oriented.body(b);
    const Index n = std::ssize(contour);
    for (Index i = 0; i < n; ++i) {
      const Point& point = contour[i];
      const bool arrives_wet = is_wetted(contour[(i + n - 1) % n], point, wall, tolerance);
      const bool leaves_wet = is_wetted(point, contour[(i + 1) % n], wall, tolerance);
      if (!arrives_wet) extended.points.push_back(point);
      if (arrives_wet != leaves_wet) extended.points.emplace_back(point - depth * wall.normal());
      if (arrives_wet && !leaves_wet) extended.points.push_back(point);
    }
    extended.end_body();
  }
  return extended;
}

}  // namespace shrom::geometry
