#pragma once

#include <shrom/core/matrix.hpp>

#include <cstdint>
#include <vector>

namespace shrom::eval {

/// An ellipse: the points whose distances from the two foci add up to `length`.
struct Ring {
  Eigen::Matrix<double, 2, 2, Eigen::RowMajor | Eigen::DontAlign> foci;  ///< One a row.
  double length;
};

struct RingClustering {
  std::vector<Ring> rings;        ///< By rising length.
  Matrix memberships;             ///< Points x rings; each row sums to 1.
  std::vector<Index> labels;      ///< The nearest ring.
  std::vector<double> distances;  ///< From it.
};

/// Fuzzy c-means with k ellipses for prototypes, in the manner of Gath and Hoory. It is started from concentric rings
/// and from rings through random points, and the likeliest result is kept. With k = 0 the Bayesian information
/// criterion picks from 1 to 8 rings. Throws InputError unless the points have two columns, are finite, do not all lie
/// on one line, and number at least 6 a ring.
[[nodiscard]] RingClustering cluster_rings(const MatrixViewF& points, Index k, std::uint64_t seed = 0, int threads = 0);

/// Whether points form a ring: the first decile of their Mahalanobis radius over its median, in their plane of the most
/// variance. It is 1 on an ellipse, and 0.39 for a normal cloud.
[[nodiscard]] double hollowness(const MatrixViewF& points);

}  // namespace shrom::eval
