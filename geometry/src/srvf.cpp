#include <shrom/core/error.hpp>
#include <shrom/core/sphere.hpp>
#include <shrom/geometry/srvf.hpp>

#include <utility>

namespace shrom::geometry {
namespace {

template <class T>
double angle_between(std::span<const T> a, std::span<const T> b) {
  const auto x = as_row(a).template cast<double>();
  const auto y = as_row(b).template cast<double>();
  // From the chord, Equation 4: acos of a dot product near 1 would lose half the digits.
  const double chord = (x * (1 / x.norm()) - y * (1 / y.norm())).norm();
  return core::angle_of_chord(chord);
}

}  // namespace

template <class T>
double to_srvf(OutlineView outline, std::span<T> q) {
  const Index n = std::ssize(outline);
  const double length = perimeter(outline);  // Also the squared norm of q before scaling.
  require(length > 0.0, "an outline needs two distinct points, got ", n, " equal ones");
  for (Index i = 0; i < n; ++i) {
    // Forward differences: centred ones would pull a connector's two legs apart.
    const Point step = outline[i + 1 < n ? i + 1 : 0] - outline[i];
    const double speed = step.norm();
    const double scale = speed > 0.0 ? 1 / std::sqrt(speed * length) : 0.0;
    q[2 * i] = static_cast<T>(scale * step.x());
    q[2 * i + 1] = static_cast<T>(scale * step.y());
  }
  return length;
}

template <class T>
void srvf_steps(std::span<const T> q, Outline& steps) {
  steps.resize(q.size() / 2);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Point root(q[2 * i], q[2 * i + 1]);
    steps[i] = root * root.norm();
  }
}

template double to_srvf(OutlineView, std::span<float>);
template double to_srvf(OutlineView, std::span<double>);
template void srvf_steps(std::span<const float>, Outline&);
template void srvf_steps(std::span<const double>, Outline&);

double integrate_closed(std::span<Point> steps) {
  Point gap = Point::Zero();
  double length = 0.0;
  for (const Point& step : steps) {
    gap += step;
    length += step.norm();
  }
  const Point drift = gap / static_cast<double>(steps.size());
  Point position = Point::Zero();
  for (Point& step : steps) position += std::exchange(step, position) - drift;
  return length > 0.0 ? gap.norm() / length : 0.0;
}

double geodesic(std::span<const float> a, std::span<const float> b) { return angle_between(a, b); }
double geodesic(std::span<const double> a, std::span<const double> b) { return angle_between(a, b); }

}  // namespace shrom::geometry
