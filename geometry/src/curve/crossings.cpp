#include <shrom/geometry/crossings.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

/// Whether the outline goes around the mean of its points once, always the same way. Most do, and are then simple.
bool is_star_shaped(OutlineView outline) {
  Point centre = Point::Zero();
  for (const Point& point : outline) centre += point;
  centre /= static_cast<double>(outline.size());
  Index laps = 0;
  Point before = outline.back() - centre;
  for (const Point& point : outline) {
    const Point ray = point - centre;
    if (cross(before, ray) <= 0.0) return false;
    laps += before.y() < 0.0 && ray.y() >= 0.0 ? 1 : 0;
    before = ray;
  }
  return laps == 1;
}

/// Whether c and d lie on opposite sides of the line through a and b.
bool straddle(const Point& a, const Point& b, const Point& c, const Point& d) {
  return cross(b - a, c - a) * cross(b - a, d - a) < 0.0;
}

}  // namespace

std::optional<std::pair<Index, Index>> Untangler::find_crossing(OutlineView outline) {
  const Index n = std::ssize(outline);
  if (n < 4 || is_star_shaped(outline)) return std::nullopt;
  const auto end_of = [&](Index edge) -> const Point& { return outline[edge + 1 < n ? edge + 1 : 0]; };

  // Sweep along the longer side: only edges whose extents overlap there can cross.
  const Point size = bounds(outline).size();
  const int axis = size.x() >= size.y() ? 0 : 1;
  extents_.resize(n);
  for (Index i = 0; i < n; ++i) {
    extents_[i] = {std::min(outline[i][axis], end_of(i)[axis]), std::max(outline[i][axis], end_of(i)[axis]), i};
  }
  std::ranges::sort(extents_, {}, [](const Extent& extent) { return std::pair(extent.low, extent.edge); });
  for (Index first = 0; first < n; ++first) {
    for (Index second = first + 1; second < n && extents_[second].low <= extents_[first].high; ++second) {
      const auto [i, j] = std::minmax(extents_[first].edge, extents_[second].edge);
      if (j - i == 1 || j - i == n - 1) continue;
      if (straddle(outline[i], end_of(i), outline[j], end_of(j)) &&
          straddle(outline[j], end_of(j), outline[i], end_of(i))) {
        return std::pair(i, j);
      }
    }
  }
  return std::nullopt;
}

void Untangler::untangle(std::span<Point> outline, bool is_hole) {
  for (std::size_t round = 0; round < most_rounds_a_point * outline.size(); ++round) {
    const auto crossing = find_crossing(outline);
    if (!crossing) break;
    std::reverse(outline.begin() + crossing->first + 1, outline.begin() + crossing->second + 1);
  }
  if ((signed_area(outline) < 0.0) != is_hole) std::reverse(outline.begin() + 1, outline.end());
}

bool is_simple(OutlineView outline) { return !Untangler().find_crossing(outline); }

bool cross_each_other(OutlineView a, OutlineView b) {
  const Box box = bounds(b);
  for (Index i = 0, h = std::ssize(a) - 1; i < std::ssize(a); h = i++) {
    if (box.squared_distance({a[h].cwiseMin(a[i]), a[h].cwiseMax(a[i])}) > 0.0) continue;
    for (Index k = 0, j = std::ssize(b) - 1; k < std::ssize(b); j = k++) {
      if (straddle(a[h], a[i], b[j], b[k]) && straddle(b[j], b[k], a[h], a[i])) return true;
    }
  }
  return false;
}

}  // namespace shrom::geometry
