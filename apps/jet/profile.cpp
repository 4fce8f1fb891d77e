#include "profile.hpp"

#include <algorithm>
#include <numbers>

namespace shrom::jet {
namespace {

using geometry::Outline;
using geometry::Point;

Point mirrored(const Point& point) { return {point.x(), -point.y()}; }

/// A smooth curve from the rear tip to the front one, through the middles of the cells.
Outline smooth_profile(const Chain& chain, double delay) {
  const int n = chain.cells();
  std::vector<double> x(n + 1);
  for (int i = 0; i <= n; ++i) {
    x[i] = chain.x[i] + delay * chain.u[i];
    if (i > 0) x[i] = std::max(x[i], x[i - 1] + (chain.x[i] - chain.x[i - 1]) / 4);
  }
  Outline knots{Point::Zero(), {x[0], 0.0}};
  for (int j = 0; j < n; ++j) {
    knots.emplace_back((x[j] + x[j + 1]) / 2, std::sqrt(chain.volume[j] / (std::numbers::pi * (x[j + 1] - x[j]))));
  }
  knots.emplace_back(x[n], 0.0);
  knots.push_back(mirrored(knots[n + 1]));
  knots[0] = mirrored(knots[2]);

  // Cubic arcs whose tangents are those of the circle through each knot and its neighbours.
  const auto tangent = [&](int k) {
    const Point in = knots[k] - knots[k - 1];
    const Point out = knots[k + 1] - knots[k];
    return Point((in * out.squaredNorm() + out * in.squaredNorm()).normalized());
  };
  constexpr int pieces = 4;
  Outline curve{knots[1]};
  Point start = tangent(1);
  for (int k = 1; k <= n + 1; ++k) {
    const Point chord = knots[k + 1] - knots[k];
    const Point end = tangent(k + 1);
    const double length = chord.norm();
    const double floor =
        std::min(knots[k].y(), knots[k + 1].y()) / 2;  // A thread beside a bulb must not dip through the axis.
    for (int piece = 1; piece <= pieces; ++piece) {
      const double t = static_cast<double>(piece) / pieces;
      Point& point = curve.emplace_back(knots[k] + t * t * (3 - 2 * t) * chord +
                                        length * t * (1 - t) * ((1 - t) * start - t * end));
      point.y() = std::max(point.y(), floor);
    }
    start = end;
  }
  return curve;
}

/// Appends the profile and its mirror image, at equal steps of a mix of length and turning.
void add_body(const Outline& profile, geometry::Shape& shape) {
  std::vector<double> measure{0.0};
  const auto edges = std::ssize(profile) - 1;
  for (Index i = 0; i < edges; ++i) {
    const Point before = profile[i] - (i > 0 ? profile[i - 1] : mirrored(profile[1]));
    const Point after = (i + 1 < edges ? profile[i + 2] : mirrored(profile[i])) - profile[i + 1];
    const double turning = (after.normalized() - before.normalized()).norm() / 2;
    const double length = (profile[i + 1] - profile[i]).norm();
    measure.push_back(measure.back() + std::sqrt(length * (turning + 0.03 * length)));  // Evens out the sag of chords.
  }
  const auto count = std::max<Index>(12, std::lround(measure.back() / 0.11));
  const auto first = std::ssize(shape.points);
  for (Index k = 0, i = 0; k < count; ++k) {
    const double wanted = measure.back() * static_cast<double>(k) / static_cast<double>(count);
    while (measure[i + 1] < wanted) ++i;
    shape.points.push_back(
        mirrored(profile[i] + (wanted - measure[i]) / (measure[i + 1] - measure[i]) * (profile[i + 1] - profile[i])));
  }
  shape.points.emplace_back(profile.back().x(), 0.0);
  for (Index k = count - 1; k > 0; --k) shape.points.push_back(mirrored(shape.points[first + k]));
  shape.end_body();
}

}  // namespace

geometry::Shape silhouette(const Jet& jet, double delay) {
  geometry::Shape shape;
  for (const Chain& chain : jet.bodies()) add_body(smooth_profile(chain, delay), shape);
  return shape;
}

}  // namespace shrom::jet
