#pragma once

#include <shrom/core/matrix.hpp>

#include <vector>

namespace shrom::eval {

/// The label of an item that belongs to no cluster.
inline constexpr Index noise = -1;

struct DbscanRun {
  double eps;
  Index min_samples;
  std::vector<Index> labels;
  Index clusters;
  double noise_share;
};

/// DBSCAN. A row is a core if at least `min_samples` rows, itself included, lie within `eps`. Cores within `eps` of
/// each other share a cluster, numbered in order of first cores; any other row joins the first cluster with a core in
/// reach. Memory is linear in the rows, whatever `eps` is. Throws InputError unless both parameters are positive.
[[nodiscard]] DbscanRun dbscan(const MatrixViewF& data, double eps, Index min_samples, int threads = 0);

struct DbscanSweep {
  std::vector<DbscanRun> runs;  ///< By min_samples, then eps.
  /// The run that agrees best with the others, of those with several clusters, less its share of noise.
  Index steadiest;
};

/// DBSCAN at every pair of values. An empty `min_samples` means 5, 10 and 20. An empty `eps` means 8 values in equal
/// ratios, from where half the rows are cores up to a fifth of the rows' spread.
[[nodiscard]] DbscanSweep sweep_dbscan(const MatrixViewF& data, std::vector<double> eps = {},
                                       std::vector<Index> min_samples = {}, int threads = 0);

}  // namespace shrom::eval
