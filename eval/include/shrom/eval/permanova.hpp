#pragma once

// Whether groups of vectors differ in their means: Anderson's PERMANOVA on Euclidean distances, with strata.

#include <shrom/core/execution.hpp>
#include <shrom/core/matrix.hpp>

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace shrom::eval {

struct PermanovaOptions {
  Index permutations = 999;  ///< More give a steadier p, and allow a smaller one. With 0 there is no p.
  std::uint64_t seed = 0;
};

/// With B the sum of squares that the groups explain, and W what is left, once each stratum's mean is taken out.
struct Permanova {
  Index group_freedom = 0;     ///< The degrees of freedom of B: one less than the groups, if the strata link them all.
  Index residual_freedom = 0;  ///< Those of W.
  double r_squared = NAN;      ///< B / (B + W). NaN if the rows do not vary.
  double f = NAN;              ///< B over W, each divided by its freedom. NaN also if either has none.
  double p = NAN;        ///< The share of the shuffles, with the given order as one, whose F is as large. NaN with F.
  double least_p = NAN;  ///< About the smallest p that so few rows, or so few permutations, could give.
};

/// `groups` and `strata` have a number from 0 for each row. Groups are shuffled within each stratum, never between
/// them. One permutation takes a pass over the data, with no table of distances. Throws InputError without rows, or if
/// the sizes do not match.
[[nodiscard]] Permanova permanova(const MatrixView& data, std::span<const Index> groups, std::span<const Index> strata,
                                  const PermanovaOptions& options = {}, const Execution& execution = {});

/// Holm's adjustment: all the p that fall below a level are then true findings, but for a chance of that level.
/// NaN stays, and does not count as a test.
[[nodiscard]] std::vector<double> holm_adjusted(std::span<const double> p);

}  // namespace shrom::eval
