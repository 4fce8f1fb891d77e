#include <shrom/geometry/fourier.hpp>

#include <algorithm>
#include <numbers>

namespace shrom::geometry {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

Complex as_complex(const Point& point) { return {point.x(), point.y()}; }

/// exp(i x). Most edges are a small part of a turn, where this series is exact to rounding and far quicker.
inline Complex turn_by(double x) {
  constexpr double small_angle = 0.2;  // Up to here the first omitted term, x^12 / 12!, is below 1e-17.
  if (std::abs(x) > small_angle) return std::polar(1.0, x);
  // The Taylor series of cos x and of sin x / x side by side, in pairs of terms that do not wait for each other.
  const double s = x * x;
  const Point sums = (Point(1, 1) - s * Point(1. / 2, 1. / 6)) +
                     s * s * (Point(1. / 24, 1. / 120) - s * Point(1. / 720, 1. / 5040)) +
                     (s * s) * (s * s) * (Point(1. / 40320, 1. / 362880) - s * Point(1. / 3628800, 1. / 39916800));
  return {sums[0], x * sums[1]};
}

}  // namespace

void fourier_series(const Tour& tour, std::span<Complex> series) {
  // The velocity is constant along each edge. Integrating by parts twice leaves a sum over its jumps:
  // c_k = sum_j (v_{j-1} - v_j) exp(-2 pi i k t_j) / (2 pi k)^2.
  const Index highest = std::ssize(series) / 2;
  const Index n = std::ssize(tour.points);
  std::ranges::fill(series, 0.0);
  Complex* const c = &series[highest];
  const auto step_of = [&](Index j) { return as_complex(tour.points[j + 1 < n ? j + 1 : 0] - tour.points[j]); };
  constexpr double least_share = 1e-12;  // An edge with less has a velocity made of rounding errors, and is skipped.
  Complex before = 0.0;                  // The velocity along the edge before.
  Complex next = 1.0;                    // exp(-2 pi i t_j)
  for (Index j = 0; j < n; ++j) {
    const Complex first = next;
    next = times(next, turn_by(-full_turn * tour.shares[j]));
    c[0] += tour.shares[j] * (as_complex(tour.points[j]) + 0.5 * step_of(j));
    if (tour.shares[j] < least_share) continue;
    const Complex velocity = step_of(j) * (1 / tour.shares[j]);
    const Complex jump = before - velocity;
    before = velocity;

    Complex wave = first;
    for (Index k = 1; k <= highest; ++k, wave = times(wave, first)) {
      c[k] += times(jump, wave);
      c[-k] += times(jump, std::conj(wave));
    }
  }
  for (Index k = 1; k <= highest; ++k) {
    const double frequency = full_turn * static_cast<double>(k);
    for (const Index side : {k, -k}) c[side] = (c[side] + before) / (frequency * frequency);  // With the last jump.
  }
}

void fourier_outline(std::span<const Complex> series, Index count, Outline& outline) {
  const Index highest = std::ssize(series) / 2;
  const Complex advance = std::polar(1.0, full_turn / static_cast<double>(count));
  outline.clear();
  Complex first = 1.0;
  for (Index i = 0; i < count; ++i, first = times(first, advance)) {
    Complex z = series[highest];
    Complex wave = first;
    for (Index k = 1; k <= highest; ++k, wave = times(wave, first)) {
      z += times(series[highest + k], wave) + times(series[highest - k], std::conj(wave));
    }
    outline.emplace_back(z.real(), z.imag());
  }
}

void shift_and_turn(std::span<Complex> series, double seam, double angle) {
  const Index highest = std::ssize(series) / 2;
  for (Index k = -highest; k <= highest; ++k) {
    series[highest + k] *= std::polar(1.0, angle + full_turn * static_cast<double>(k) * seam);
  }
}

}  // namespace shrom::geometry
