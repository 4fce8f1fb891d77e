#include <shrom/geometry/joins.hpp>
#include <shrom/geometry/seam.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <numbers>
#include <numeric>

namespace shrom::geometry {
namespace {

double parameter_at(const Tour& tour, Index vertex) {
  return std::accumulate(tour.shares.begin(), tour.shares.begin() + vertex, 0.0);
}

/// The inner product of the template with the curve, as a function of the phase of the curve's seam.
struct SeamCorrelation {
  Complex value;  ///< c = sum_k |k| series_k conj(reference_k) exp(i k phase).
  Complex slope;  ///< Its first derivative by the phase.
  Complex bend;   ///< Its second derivative.
};

/// The weight |k| lies between comparing the curves themselves, which an ellipse dominates, and their tangents.
SeamCorrelation correlate(std::span<const Complex> series, std::span<const Complex> reference, double phase) {
  assert(series.size() == reference.size());
  const Index highest = std::ssize(series) / 2;
  const Complex advance = std::polar(1.0, phase);
  Complex wave = std::polar(1.0, -phase * static_cast<double>(highest));
  SeamCorrelation sums;
  for (Index i = 0; i < std::ssize(series); ++i) {
    const auto k = static_cast<double>(i - highest);
    const Complex term = std::abs(k) * series[i] * std::conj(reference[i]) * wave;
    sums.value += term;
    sums.slope += Complex(-k * term.imag(), k * term.real());
    sums.bend -= k * k * term;
    wave *= advance;
  }
  return sums;
}

/// The phase of the nearby maximum of |c|^2 / 2, by Newton's method in steps of at most `longest_step`. The first
/// derivative of that is Re(conj(c) c'), and the second is |c'|^2 + Re(conj(c) c'').
double climb_to_peak(std::span<const Complex> series, std::span<const Complex> reference, double phase,
                     double longest_step) {
  constexpr int rounds = 6;  // Near the peak, each doubles the number of correct digits.
  for (int round = 0; round < rounds; ++round) {
    const auto [c, slope, bend] = correlate(series, reference, phase);
    const double gradient = (std::conj(c) * slope).real();
    const double curvature = std::norm(slope) + (std::conj(c) * bend).real();
    if (curvature < 0.0) phase -= std::clamp(gradient / curvature, -longest_step, longest_step);
  }
  return phase;
}

}  // namespace

double phase_seam(const Tour& tour) {
  std::array<Complex, 3> series;  // The harmonics -1, 0 and 1.
  fourier_series(tour, series);
  return -std::arg(series[2]) / (2 * std::numbers::pi);
}

double extreme_seam(const Tour& tour) {
  const auto rightmost = std::ranges::max_element(tour.points, {}, [](const Point& point) { return point.x(); });
  return parameter_at(tour, rightmost - tour.points.begin());
}

double nearest_seam(const Tour& tour, const Point& point) {
  const Index n = std::ssize(tour.points);
  double least = HUGE_VAL;
  double seam = 0.0;
  double t = 0.0;
  for (Index i = 0; i < n; ++i) {
    const double part = nearest_on_segment(point, tour.points[i], tour.points[(i + 1) % n]);
    const double distance = (point_at(tour.points, static_cast<double>(i) + part) - point).squaredNorm();
    if (distance < least) {
      least = distance;
      seam = t + part * tour.shares[i];
    }
    t += tour.shares[i];
  }
  return seam;
}

SeamAndAngle align_to_template(std::span<const Complex> series, std::span<const Complex> reference) {
  // At any seam the best rotation is the correlation's argument, and its modulus is what remains to maximise.
  // Every peak on a grid is climbed by Newton's method, so that the winner does not depend on where the grid lies.
  const Index nodes = 2 * std::ssize(series);
  const double spacing = 2 * std::numbers::pi / static_cast<double>(nodes);
  const auto height = [&](Index node) {
    return std::norm(correlate(series, reference, spacing * static_cast<double>(node)).value);
  };
  SeamAndAngle best{0.0, 0.0};
  double highest = -1.0;
  double before = height(-1);
  double here = height(0);
  for (Index node = 0; node < nodes; ++node) {
    const double after = height(node + 1);
    if (here >= before && here >= after) {
      const double phase = climb_to_peak(series, reference, spacing * static_cast<double>(node), spacing);
      const Complex peak = correlate(series, reference, phase).value;
      if (std::norm(peak) > highest) {
        highest = std::norm(peak);
        best = {phase / (2 * std::numbers::pi), std::arg(peak)};
      }
    }
    before = here;
    here = after;
  }
  return best;
}

}  // namespace shrom::geometry
