// At each point of an outline, the largest disc that touches it there and stays inside touches it at a second point.
// A neck is where that disc is small, and there are larger ones on both sides.

#include <shrom/geometry/joins.hpp>
#include <shrom/geometry/morphometry.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

struct Disc {
  double diameter;
  Index second;  // The other point that it touches.
};

/// A disc that touches p, with the inward normal n, and passes through q has the diameter |q - p|^2 / (n . (q - p)).
std::vector<Disc> inscribed_discs(OutlineView points) {
  const Index n = std::ssize(points);
  std::vector<Disc> discs(n);
  for (Index i = 0; i < n; ++i) {
    const Point tangent = (points[(i + 1) % n] - points[(i + n - 1) % n]).normalized();
    Disc best{HUGE_VAL, i};
    for (Index j = 0; j < n; ++j) {
      const Point chord = points[j] - points[i];
      const double depth = cross(tangent, chord);
      if (depth > 0.0 && chord.squaredNorm() < best.diameter * depth) best = {chord.squaredNorm() / depth, j};
    }
    discs[i] = {best.second == i ? 0.0 : best.diameter, best.second};
  }
  return discs;
}

bool has_wider_between(std::span<const Disc> discs, Index from, Index to, double width) {
  const Index n = std::ssize(discs);
  for (Index k = (from + 1) % n; k != to; k = (k + 1) % n) {
    if (discs[k].diameter > width) return true;
  }
  return false;
}

/// The least distance between the points of one stretch of an outline and the edges of another. Each is given by its
/// first and last point, which may lie beyond the ends of the list.
double gap_between(OutlineView outline, std::pair<Index, Index> points, std::pair<Index, Index> edges) {
  const Index n = std::ssize(outline);
  const auto at = [&](Index i) -> const Point& { return outline[(i + n) % n]; };
  double least = HUGE_VAL;
  for (Index i = points.first; i <= points.second; ++i) {
    for (Index j = edges.first; j < edges.second; ++j) {
      const Point nearest = at(j) + nearest_on_segment(at(i), at(j), at(j + 1)) * (at(j + 1) - at(j));
      const double distance = (nearest - at(i)).norm();
      if (distance > 0.0) least = std::min(least, distance);
    }
  }
  return least;
}

/// The gap between two places on the outline itself, each a part of the way round, within `reach` of that way.
double exact_gap(OutlineView outline, double one, double other, double reach) {
  const Index n = std::ssize(outline);
  std::vector<double> way(n + 1, 0.0);
  for (Index i = 0; i < n; ++i) way[i + 1] = way[i] + (outline[(i + 1) % n] - outline[i]).norm();
  const auto edge_at = [&](double part) {
    const double turns = std::floor(part);
    const Index edge = std::ranges::upper_bound(way, (part - turns) * way[n]) - way.begin() - 1;
    return edge + static_cast<Index>(turns) * n;
  };
  const auto around = [&](double part) { return std::pair(edge_at(part - reach), edge_at(part + reach) + 1); };
  return std::min(gap_between(outline, around(one), around(other)), gap_between(outline, around(other), around(one)));
}

}  // namespace

double narrowest_neck(OutlineView outline, double noise) {
  // The search takes the square of the number of points, so it is done on a few hundred.
  const Index n = std::clamp<Index>(std::ssize(outline), 128, 384);
  Outline points;
  resample(outline, n, points);
  const std::vector<Disc> discs = inscribed_discs(points);

  double narrowest = HUGE_VAL;
  Index neck = -1;
  for (Index i = 0; i < n; ++i) {
    const Index j = discs[i].second;
    if (j == i) continue;
    const double width = gap_between(points, {i, i}, {j - 1, j + 1});
    const double wider = discs[i].diameter + noise;
    if (width >= narrowest || !has_wider_between(discs, i, j, wider) || !has_wider_between(discs, j, i, wider))
      continue;
    narrowest = width;
    neck = i;
  }
  if (neck < 0) return NAN;
  const double step = 1 / static_cast<double>(n);
  return std::min(narrowest, exact_gap(outline, step * static_cast<double>(neck),
                                       step * static_cast<double>(discs[neck].second), 1.5 * step));
}

}  // namespace shrom::geometry
