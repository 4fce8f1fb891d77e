#pragma once

#include <shrom/core/matrix.hpp>

#include <vector>

namespace shrom::core {

/// A piecewise cubic through rows of values at ascending knots, of which there are at least two. Beyond the ends
/// it goes on straight. The functions that make one throw InputError unless there is one row for each knot.
struct Spline {
  std::vector<double> knots;  ///< The values of t at which the pieces meet.
  Matrix values;              ///< One row for each knot.
  Matrix slopes;              ///< The derivatives by t, one row for each knot.

  [[nodiscard]] Row operator()(double t) const;
};

/// With a continuous second derivative, which is zero at the ends.
[[nodiscard]] Spline natural_spline(std::span<const double> knots, const MatrixView& values);

/// Each column stays between its neighbouring values: Fritsch and Butland's slopes, known as PCHIP.
[[nodiscard]] Spline monotone_spline(std::span<const double> knots, const MatrixView& values);

/// The interval of the knots that holds t, or the nearest one.
[[nodiscard]] Index interval_of(std::span<const double> knots, double t);

}  // namespace shrom::core
