#include <shrom/core/error.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/point_order.hpp>

#include <algorithm>
#include <numeric>

namespace shrom::geometry {
namespace {

/// Nothing unless the points are two or more rings, each of which ends on its first point.
Shape closed_rings(OutlineView points) {
  Shape rings;
  while (!points.empty()) {
    const auto elsewhere = std::ranges::find_if(points, [&](const Point& point) { return point != points[0]; });
    auto end = std::find(elsewhere, points.end(), points[0]);
    if (end == points.end()) return {};
    const OutlineView ring(points.begin(), end);
    end = std::find_if(end, points.end(), [&](const Point& point) { return point != points[0]; });
    if ((rings.bodies() == 0 && end == points.end()) || !encloses_area(ring)) return {};
    rings.add_body(ring);
    points = {end, points.end()};
  }
  return rings;
}

Point edge_of(OutlineView points, Index i) { return points[i + 1 < std::ssize(points) ? i + 1 : 0] - points[i]; }

/// The leaps of an outline are its edges that span over a tenth of its box's diagonal. Returns the longest.
std::vector<Index> leaps_of(OutlineView points) {
  constexpr std::size_t most_leaps = 32;  // Each is tested against all edges, so this keeps the time linear.
  constexpr double leaps_a_diagonal = 10;
  const double reach = bounds(points).size().squaredNorm() / (leaps_a_diagonal * leaps_a_diagonal);
  std::vector<Index> leaps;
  for (Index i = 0; i < std::ssize(points); ++i) {
    if (edge_of(points, i).squaredNorm() > reach) leaps.push_back(i);
  }
  std::ranges::stable_sort(leaps, std::greater(), [&](Index i) { return edge_of(points, i).squaredNorm(); });
  leaps.resize(std::min(leaps.size(), most_leaps));
  return leaps;
}

/// Whether a leap cuts across the outline, with a tenth of the points or more on each side.
bool cuts_across(OutlineView points, Index leap) {
  constexpr double least_sine = 0.1;  // Two edges that cross at less are the sides of a thread.
  const Index n = std::ssize(points);
  const Index margin = std::max<Index>(2, n / 10);
  const Point along = edge_of(points, leap);
  for (Index ahead = margin; ahead <= n - margin; ++ahead) {
    const Index i = (leap + ahead) % n;
    const Point edge = edge_of(points, i);
    const Point offset = points[i] - points[leap];
    const bool straddles = (cross(along, offset) > 0.0) != (cross(along, offset + edge) > 0.0);
    if (!straddles || std::abs(cross(along, edge)) < least_sine * along.norm() * edge.norm()) continue;
    const double part = cross(offset, edge) / cross(along, edge);
    // An outline of pixels may touch itself, at a corner that both edges share.
    const bool only_touches = cross(along, offset) == 0.0 || cross(along, offset + edge) == 0.0;
    if (part > 0.0 && part < 1.0 && !only_touches) return true;
  }
  return false;
}

Point mean_of(OutlineView points) {
  return std::accumulate(points.begin(), points.end(), Point(0, 0)) / static_cast<double>(points.size());
}

/// How often the outline goes round the mean of its points.
Index laps_of(OutlineView points) {
  const Point middle = mean_of(points);
  Index laps = 0;
  for (Index i = 0, before = std::ssize(points) - 1; i < std::ssize(points); before = i++) {
    const Point a = points[before] - middle;
    const Point b = points[i] - middle;
    const bool crosses_ray = (a.y() > 0) != (b.y() > 0) && (cross(a, b) > 0) == (b.y() > 0);  // The ray along +x.
    if (crosses_ray) laps += b.y() > 0 ? 1 : -1;
  }
  return std::abs(laps);
}

/// The points in the order of their angles about their mean. Nothing if the result zigzags, since the points then lie
/// on no curve that goes round their mean.
Outline sorted_round(OutlineView points) {
  constexpr double sharpest_cosine = -0.2;  // A little beyond a right angle, which pixels and boxes have.
  constexpr Index most_spikes = 1;          // Such as an airfoil's tail.
  const Point middle = mean_of(points);
  Outline sorted(points.begin(), points.end());
  std::ranges::sort(sorted, {}, [&](const Point& point) {
    return std::pair(std::atan2(point.y() - middle.y(), point.x() - middle.x()), (point - middle).squaredNorm());
  });
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  Index spikes = 0;
  for (Index i = 0, before = std::ssize(sorted) - 1; i < std::ssize(sorted); before = i++) {
    const double cosine = edge_of(sorted, before).normalized().dot(edge_of(sorted, i).normalized());
    if (cosine < sharpest_cosine) ++spikes;
  }
  return spikes <= most_spikes ? sorted : Outline();
}

/// The points as they are, or sorted if that untangles them or clearly shortens the outline.
Outline one_outline(OutlineView points) {
  constexpr Index many_points = 16;        // Fewer may be the corners of any polygon, or scattered centres.
  constexpr double clearly_shorter = 0.8;  // As where both sides of an outline run the same way.
  const Index n = std::ssize(points);
  const std::vector<Index> leaps = leaps_of(points);
  const bool is_tangled =
      laps_of(points) > 1 || std::ranges::any_of(leaps, [&](Index leap) { return cuts_across(points, leap); });
  if (!is_tangled && (leaps.empty() || n < many_points)) return {points.begin(), points.end()};

  Outline sorted = n >= many_points ? sorted_round(points) : Outline();
  if (!sorted.empty() && (is_tangled || perimeter(sorted) < clearly_shorter * perimeter(points))) return sorted;
  require(!is_tangled, "its ", n, " points cross their own path, so they are not in order along one outline; ",
          "sort them or number them in a column point, and give each outline a name or a body number of its own");
  return {points.begin(), points.end()};
}

}  // namespace

bool is_shuffled(OutlineView points) {
  constexpr Index most_twists = 8;  // A twisted outline crosses itself a few times, and shuffled points at most leaps.
  return std::ranges::count_if(leaps_of(points), [&](Index leap) { return cuts_across(points, leap); }) > most_twists;
}

Shape in_order(OutlineView points) {
  const auto is_finite = [](const Point& point) { return std::isfinite(point.squaredNorm()); };
  if (points.size() < 4 || !std::ranges::all_of(points, is_finite)) return Shape(points);
  Shape rings = closed_rings(points);
  return rings.bodies() > 0 ? std::move(rings) : Shape(one_outline(points));
}

}  // namespace shrom::geometry
