#pragma once

#include <shrom/core/matrix.hpp>

#include <cstdint>
#include <vector>

namespace shrom::eval {

enum class Space {
  flat,    ///< Euclidean distances and ordinary means.
  sphere,  ///< Rows of unit length, angles in radians and Karcher means.
};

struct Clustering {
  std::vector<Index> labels;      ///< From 0, by falling size of cluster.
  MatrixF centres;                ///< One a row.
  std::vector<double> distances;  ///< From each row to its centre.
};

struct KMeansOptions {
  Index k = 4;             ///< Fewer clusters come back if there are fewer distinct rows.
  Index starts = 10;       ///< The best of this many, each from its own k-means++ seeds.
  Index max_rounds = 100;  ///< For each start, and again for the best one on all the rows.
  std::uint64_t seed = 0;
};

/// The partition that Lloyd's algorithm finds for the least sum of squared distances to the clusters' means. On many
/// rows the starts compete on a sample, and the winner goes on with them all.
/// Throws InputError without rows, for k < 1, and for a value that is not finite.
[[nodiscard]] Clustering kmeans(const MatrixViewF& data, const KMeansOptions& options = {}, int threads = 0);

/// The same on the sphere.
[[nodiscard]] Clustering geodesic_kmeans(const MatrixViewF& data, const KMeansOptions& options = {}, int threads = 0);

/// The same in either space.
[[nodiscard]] Clustering kmeans(const MatrixViewF& data, Space space, const KMeansOptions& options, int threads = 0);

}  // namespace shrom::eval
