#include <shrom/core/statistics.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/revolution.hpp>
#include <shrom/geometry/symmetry.hpp>

#include <numbers>

namespace shrom::geometry {

namespace {

/// Adds an edge that stays on one side of the axis. Its ends are given as (x, r): along the axis, and across it.
///
/// By Green's theorem, pi times the integral of |r| over an area is -pi/2 times that of r |r| dx around it. Simpson's
/// rule is exact for that and its moment. The surface is half that of a frustum.
void add_frustum(const Point& from, const Point& to, Sweep& total) {
  const Point step = to - from;
  for (const auto& [part, weight] : {std::pair(0.0, 1.0), {0.5, 4.0}, {1.0, 1.0}}) {
    const Point point = from + part * step;
    const double slice = -std::numbers::pi / 12 * weight * point.y() * std::abs(point.y()) * step.x();
    total.volume += slice;
    total.moment += slice * point.x();
  }
  total.surface += std::numbers::pi / 2 * std::abs(from.y() + to.y()) * step.norm();
}

/// The outline of the largest body, in frames from all through a film.
std::vector<Shape> sample_largest(std::span<const ShapeView> frames) {
  constexpr std::size_t most = 24;  // Enough for a median.
  std::vector<Shape> largest;
  const std::size_t count = std::min(most, frames.size());
  for (std::size_t k = 0; k < count; ++k) {
    const ShapeView frame = frames[k * frames.size() / count];
    OutlineView best;
    for (Index c = 0; c < frame.bodies(); ++c) {
      if (std::abs(signed_area(frame.body(c))) > std::abs(signed_area(best))) best = frame.body(c);
    }
    if (!best.empty()) largest.emplace_back(best);
  }
  return largest;
}

}  // namespace

Sweep sweep(OutlineView contour, const Axis& axis) {
  Sweep total;
  for (Index i = 0, before = std::ssize(contour) - 1; i < std::ssize(contour); before = i++) {
    const Point from(axis.along(contour[before]), axis.height(contour[before]));
    const Point to(axis.along(contour[i]), axis.height(contour[i]));
    if (from.y() * to.y() < 0.0) {
      const Point crossing = from + from.y() / (from.y() - to.y()) * (to - from);
      add_frustum(from, crossing, total);
      add_frustum(crossing, to, total);
    } else {
      add_frustum(from, to, total);
    }
  }
  return total;
}

Mass revolved_volume(ShapeView shape, const Point& direction) {
  Mass total;
  Nesting nesting;
  nesting.find(shape);
  for (Index b = 0; b < shape.bodies(); ++b) {
    const OutlineView body = shape.body(b);
    const Point centre = centroid(ShapeView{shape.points, shape.offsets.subspan(b, 2)});
    const auto [volume, moment, surface] = sweep(body, {centre, direction});
    if (volume == 0.0) continue;
    const double amount = nesting.sign(b) * std::abs(volume);
    total.amount += amount;
    total.centre += amount * (centre + moment / volume * direction);
  }
  if (total.amount != 0.0) total.centre /= total.amount;
  return total;
}

Point long_direction(std::span<const ShapeView> shapes) {
  Point doubled = Point::Zero();  // Directions with their angles doubled, so that opposite ones add up.
  for (const ShapeView shape : shapes) {
    const Point centre = centroid(shape);
    for (Index b = 0; b < shape.bodies(); ++b) {
      const OutlineView body = shape.body(b);
      for (Index i = 0, before = std::ssize(body) - 1; i < std::ssize(body); before = i++) {
        const Point p = (body[i] + body[before]) / 2 - centre;
        doubled += (body[i] - body[before]).norm() * Point(p.x() * p.x() - p.y() * p.y(), 2 * p.x() * p.y());
      }
    }
  }
  const double angle = std::atan2(doubled.y(), doubled.x()) / 2;
  return {std::cos(angle), std::sin(angle)};
}

Point steadiest_direction(std::span<const ShapeView> frames, std::span<const Point> directions) {
  constexpr double least_drift = 1e-3;  // Of the logarithm of the volume. Less is the noise of tracing.
  const auto drift = [&](const Point& direction) {
    std::vector<double> logs;
    logs.reserve(frames.size());
    for (const ShapeView frame : frames) logs.push_back(std::log(revolved_volume(frame, direction).amount));
    return core::standard_deviation(logs);
  };
  Point best = directions.front();
  for (const Point& other : directions.subspan(1)) {
    if (drift(other) + least_drift < drift(best) / 2) best = other;
  }
  return best;
}

std::optional<Point> find_axis_direction(std::span<const ShapeView> frames) {
  constexpr double calm_share = 0.25;      // Of the frames. In the others, a drop may wobble or collide.
  constexpr double most_asymmetry = 0.04;  // A drop that was traced to half a pixel in 25 has less, and a cell more.
  constexpr double as_good = 0.015;        // Tracing alone makes as much.
  const std::vector<Shape> largest = sample_largest(frames);
  if (largest.empty()) return std::nullopt;
  const std::vector<ShapeView> bodies(largest.begin(), largest.end());

  // Most cameras are upright, and most drops fall.
  const Point longest = long_direction(bodies);
  const std::array<Point, 4> candidates{Point(0, 1), Point(1, 0), longest, Point(-longest.y(), longest.x())};
  std::array<double, 4> typical{};
  std::array<double, 4> mean{};
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    std::vector<double> misses;
    misses.reserve(bodies.size());
    for (const ShapeView body : bodies) misses.push_back(asymmetry(body, {centroid(body), candidates[k]}));
    typical[k] = core::quantile(misses, calm_share);
    mean[k] = core::mean(misses);
  }
  std::vector<Point> symmetric;
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    if (typical[k] <= most_asymmetry && mean[k] <= std::ranges::min(mean) + as_good) symmetric.push_back(candidates[k]);
  }
  if (symmetric.empty()) return std::nullopt;
  return steadiest_direction(bodies, symmetric);  // A spheroid is symmetric both ways.
}

}  // namespace shrom::geometry
