#include <shrom/geometry/tour.hpp>

#include <cassert>
#include <numeric>

namespace shrom::geometry {

void Tour::clear() {
  points.clear();
  shares.clear();
  is_gap.clear();
  bodies.clear();
}

void Tour::normalise() {
  const double scale = 1 / std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share *= scale;
}

void sample(const Tour& tour, double seam, Index count, Loop& loop) {
  const Index n = std::ssize(tour.points);
  assert(n > 0 && count > 0);
  const double spacing = 1 / static_cast<double>(count);
  loop.points.resize(count);
  loop.gaps.resize(count);
  loop.bodies.resize(count);
  Index edge = 0;
  double start = std::floor(seam) - seam;  // The parameter at which `edge` starts, counted from the seam.
  double gaps_passed = 0.0;                // The parameter spent on connectors before that.
  double gaps_before = 0.0;                // The same, before the last sample.
  // The last round comes back to the seam, only to finish the gap fraction of the last step.
  for (Index i = 0; i <= count; ++i) {
    const double t = static_cast<double>(i) * spacing;
    while (start + tour.shares[edge] <= t) {
      start += tour.shares[edge];
      if (tour.is_gap[edge] != 0) gaps_passed += tour.shares[edge];
      edge = edge + 1 < n ? edge + 1 : 0;
    }
    const double gaps_here = gaps_passed + (tour.is_gap[edge] != 0 ? t - start : 0.0);
    if (i > 0) loop.gaps[i - 1] = (gaps_here - gaps_before) * static_cast<double>(count);
    gaps_before = gaps_here;
    if (i == count) break;
    const Point& from = tour.points[edge];
    const Point& to = tour.points[edge + 1 < n ? edge + 1 : 0];
    loop.points[i] = from + (t - start) / tour.shares[edge] * (to - from);
    loop.bodies[i] = tour.bodies[edge];
  }
}

}  // namespace shrom::geometry
