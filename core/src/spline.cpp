#include <shrom/core/error.hpp>
#include <shrom/core/spline.hpp>

#include <algorithm>

namespace shrom::core {
namespace {

void check_knots(std::span<const double> knots, const MatrixView& values) {
  require_fit(std::ssize(knots) == values.rows(), "spline through knots and values", std::ssize(knots), 1,
              values.rows(), values.cols());
}

/// The slope of the straight line over each interval.
Matrix secants(std::span<const double> knots, const MatrixView& values) {
  Matrix slopes(values.rows() - 1, values.cols());
  for (Index i = 0; i < slopes.rows(); ++i)
    slopes.row(i) = (values.row(i + 1) - values.row(i)) / (knots[i + 1] - knots[i]);
  return slopes;
}

/// The slope at an end of the parabola through the three outermost knots, held to what keeps the outermost piece
/// monotone. `near` and `far` are the secants of the two intervals.
double end_slope(double near, double far, double near_width, double far_width) {
  constexpr double steepest = 3;  // A cubic is monotone if its end slopes are between 0 and 3 times its secant.
  const double slope = near + (near - far) * near_width / (near_width + far_width);
  if (slope * near <= 0.0) return 0.0;
  if (std::abs(slope) > steepest * std::abs(near)) return steepest * near;
  return slope;
}

}  // namespace

Index interval_of(std::span<const double> knots, double t) {
  return std::upper_bound(knots.begin() + 1, knots.end() - 1, t) - knots.begin() - 1;
}

Row Spline::operator()(double t) const {
  const Index i = interval_of(knots, t);
  if (t < knots[i]) return values.row(i) + (t - knots[i]) * slopes.row(i);
  if (t > knots[i + 1]) return values.row(i + 1) + (t - knots[i + 1]) * slopes.row(i + 1);
  // Hermite's cubic, with values y, slopes m, and s from 0 to 1 over an interval of width h:
  //   y0 + s^2 (3 - 2 s) (y1 - y0) + h s (1 - s) ((1 - s) m0 - s m1).
  const double width = knots[i + 1] - knots[i];
  const double s = (t - knots[i]) / width;
  return values.row(i) + s * s * (3 - 2 * s) * (values.row(i + 1) - values.row(i)) +
         width * s * (1 - s) * ((1 - s) * slopes.row(i) - s * slopes.row(i + 1));
}

Spline natural_spline(std::span<const double> knots, const MatrixView& values) {
  check_knots(knots, values);
  // With w the inverse widths and s the secants on both sides of knot i, the slopes m solve
  //   w0 m[i-1] + 2 (w0 + w1) m[i] + w1 m[i+1] = 3 (w0 s0 + w1 s1).
  // The system is tridiagonal: one pass eliminates forwards, and another substitutes backwards.
  const Index n = values.rows();
  const Matrix secant = secants(knots, values);
  Matrix slopes = Matrix::Zero(n, values.cols());
  std::vector<double> ratios(n);
  for (Index i = 0; i < n; ++i) {
    const double before = i > 0 ? 1 / (knots[i] - knots[i - 1]) : 0.0;
    const double after = i + 1 < n ? 1 / (knots[i + 1] - knots[i]) : 0.0;
    const double diagonal = 2 * (before + after) - (i > 0 ? before * ratios[i - 1] : 0.0);
    if (i > 0) slopes.row(i) += before * (3 * secant.row(i - 1) - slopes.row(i - 1));
    if (i + 1 < n) slopes.row(i) += 3 * after * secant.row(i);
    slopes.row(i) /= diagonal;
    ratios[i] = after / diagonal;
  }
  for (Index i = n - 2; i >= 0; --i) slopes.row(i) -= ratios[i] * slopes.row(i + 1);
  return {{knots.begin(), knots.end()}, values, slopes};
}

Spline monotone_spline(std::span<const double> knots, const MatrixView& values) {
  check_knots(knots, values);
  const Index n = values.rows();
  if (n == 2) return natural_spline(knots, values);
  const Matrix secant = secants(knots, values);
  const auto width = [&](Index i) { return knots[i + 1] - knots[i]; };
  Matrix slopes = Matrix::Zero(n, values.cols());
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index i = 1; i + 1 < n; ++i) {
      // The slope is zero at an extremum, and elsewhere a weighted harmonic mean of the two secants.
      if (secant(i - 1, j) * secant(i, j) <= 0.0) continue;
      const double before = width(i - 1) + 2 * width(i);
      const double after = 2 * width(i - 1) + width(i);
      slopes(i, j) = (before + after) / (before / secant(i - 1, j) + after / secant(i, j));
    }
    slopes(0, j) = end_slope(secant(0, j), secant(1, j), width(0), width(1));
    slopes(n - 1, j) = end_slope(secant(n - 2, j), secant(n - 3, j), width(n - 2), width(n - 3));
  }
  return {{knots.begin(), knots.end()}, values, slopes};
}

}  // namespace shrom::core
