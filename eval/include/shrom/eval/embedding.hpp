#pragma once

// How well codes keep the arrangement of the data. Both matrices hold the same items, one a row, and distances are
// Euclidean. Here k does not count the item itself. A score of too few items is NaN.

#include <shrom/core/matrix.hpp>

#include <cstdint>

namespace shrom::eval {

/// The fraction of each item's k nearest in `a` that are also among its k nearest in `b`. Chance is k / (n - 1).
/// k is clamped to n - 1.
[[nodiscard]] double knn_overlap(const MatrixViewF& a, const MatrixViewF& b, Index k = 50, int threads = 0);

/// Venna and Kaski's trustworthiness: 1 less a penalty for each of the k nearest in `codes`, by how far its rank in
/// `data` is beyond k. Chance is about 0.5. k is clamped to below n / 2. Takes time n^2.
[[nodiscard]] double trustworthiness(const MatrixViewF& data, const MatrixViewF& codes, Index k = 50, int threads = 0);

/// The ranks of finite values, less their mean. Ties share their mean rank.
[[nodiscard]] Row centred_ranks(std::span<const double> values);

/// Spearman's rank correlation, with the mean rank for ties.
[[nodiscard]] double spearman(std::span<const double> x, std::span<const double> y);

/// The rank correlation of the distances in `a` with those in `b`: over all pairs, or over `max_pairs` random ones if
/// there are more.
[[nodiscard]] double distance_correlation(const MatrixViewF& a, const MatrixViewF& b, Index max_pairs = 200'000,
                                          std::uint64_t seed = 0, int threads = 0);

/// What a decoder's Jacobian J does to the latent at one point. G = J'J, and c is the mean of its diagonal.
struct Stretch {
  double n_eff;            ///< (sum s^2)^2 / sum s^4 over J's singular values: from 1 to d.
  double isometry_defect;  ///< |G - c I| / |c I| in Frobenius norms: 0 for a scaled isometry, at most sqrt(d - 1).
};

/// `tangents` is J': one row for each of the d latent directions.
[[nodiscard]] Stretch stretch(const MatrixViewF& tangents);

/// The largest principal variance of the codes over the smallest.
[[nodiscard]] double anisotropy(const MatrixViewF& codes);

}  // namespace shrom::eval
