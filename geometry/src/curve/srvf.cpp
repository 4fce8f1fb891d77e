#include <shrom/core/error.hpp>
#include <shrom/core/kernels.hpp>
#include <shrom/core/sphere.hpp>
#include <shrom/geometry/srvf.hpp>

#include <cassert>
#include <limits>

namespace shrom::geometry {
namespace {

template <class T>
double angle_between(std::span<const T> a, std::span<const T> b) {
  require_fit(a.size() == b.size(), "geodesic distance", 1, std::ssize(a), 1, std::ssize(b));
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
  assert(std::ssize(q) >= 2 * n);
  for (Index i = 0; i < n; ++i) {
    // Forward differences: centred ones would pull a connector's two legs apart.
    const Point step = outline[i + 1 < n ? i + 1 : 0] - outline[i];
    q[2 * i] = static_cast<T>(step.x());
    q[2 * i + 1] = static_cast<T>(step.y());
  }
  for (Index i = 0; i < n; ++i) {
    const T speed = std::sqrt(q[2 * i] * q[2 * i] + q[2 * i + 1] * q[2 * i + 1]);
    // The smallest normal number keeps a step of no length at zero, where it would become NaN.
    const T scale = 1 / std::sqrt(speed + std::numeric_limits<T>::min());
    q[2 * i] *= scale;
    q[2 * i + 1] *= scale;
  }
  const T length = core::kernels_of<T>().dot(q.data(), q.data(), 2 * n);  // The squared norm of q is the perimeter.
  require(length > 0, "an outline needs two distinct points, got ", n, " equal ones");
  as_row(q.first(2 * n)) *= 1 / std::sqrt(length);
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

Point integrate_closed(std::span<Point> steps) {
  Point gap = Point::Zero();
  for (const Point& step : steps) gap += step;
  const Point drift = gap / static_cast<double>(steps.size());
  Point position = Point::Zero();
  for (Point& step : steps) {
    const Point closed_step = step - drift;
    step = position;
    position += closed_step;
  }
  return gap;
}

double geodesic(std::span<const float> a, std::span<const float> b) { return angle_between(a, b); }
double geodesic(std::span<const double> a, std::span<const double> b) { return angle_between(a, b); }

}  // namespace shrom::geometry
