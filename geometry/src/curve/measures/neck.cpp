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
/// The search is for the greatest inverse of that, in single precision and in units of the outline's size.
std::vector<Disc> inscribed_discs(OutlineView points) {
  constexpr float least_squared_chord = 1e-30F;  // Keeps q = p from dividing by zero.
  const Index n = std::ssize(points);
  const double size = bounds(points).size().norm();
  Eigen::ArrayXf x(n);
  Eigen::ArrayXf y(n);
  for (Index i = 0; i < n; ++i) {
    x[i] = static_cast<float>((points[i].x() - points[0].x()) / size);
    y[i] = static_cast<float>((points[i].y() - points[0].y()) / size);
  }
  std::vector<Disc> discs(n);
  Eigen::ArrayXf inverses(n);
  for (Index i = 0; i < n; ++i) {
    const auto tangent = (points[(i + 1) % n] - points[(i + n - 1) % n]).normalized().cast<float>().eval();
    const auto dx = x - x[i];
    const auto dy = y - y[i];
    inverses = (tangent.x() * dy - tangent.y() * dx) / (dx.square() + dy.square() + least_squared_chord);
    const float most = inverses.maxCoeff();
    discs[i] = most > 0.0F ? Disc{size / most, std::find(inverses.begin(), inverses.end(), most) - inverses.begin()}
                           : Disc{0.0, i};
  }
  return discs;
}

bool has_wider_between(std::span<const Disc> discs, Index from, Index to, double width) {
  const auto is_wider = [&](const Disc& disc) { return disc.diameter > width; };
  if (from < to) return std::ranges::any_of(discs.subspan(from + 1, to - from - 1), is_wider);
  return std::ranges::any_of(discs.subspan(from + 1), is_wider) || std::ranges::any_of(discs.first(to), is_wider);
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
  constexpr Index most_points = 1 << 16;  // The work grows with their square, and more add no digit that counts.
  Outline thinned;
  if (std::ssize(outline) > most_points) {
    resample(outline, most_points, thinned);
    outline = thinned;
  }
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

  const double widest = std::ranges::max(discs, {}, &Disc::diameter).diameter;
  double narrowest = HUGE_VAL;
  Index neck = -1;
  for (Index i = 0; i < n; ++i) {
    const Index j = discs[i].second;
    if (j == i) continue;
    const double wider = discs[i].diameter + noise;
    if (wider >= widest) continue;
    const double width = gap_between(points, {i, i}, {j - 1, j + 1});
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
