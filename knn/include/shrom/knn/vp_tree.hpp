#pragma once

// Exact nearest neighbours. A vantage-point tree and lower bounds in float rule out most pairs, and the few that are
// left are ranked in double, so the result is that of brute force.

#include <shrom/core/execution.hpp>
#include <shrom/core/matrix.hpp>

#include <cstdint>
#include <memory>

namespace shrom::knn {

enum class Metric {
  euclidean,
  cosine,     ///< 1 - cos(angle between the rows).
  geodesic,   ///< That angle, in radians.
  minkowski,  ///< (sum |x - y|^p)^(1/p).
};

struct Distance {
  Metric metric = Metric::euclidean;
  double p = 2;  ///< For minkowski alone: from 1 to 8.
};

/// One row a query, ordered by distance and then by index.
struct Neighbours {
  MatrixOf<std::int32_t> indices;
  MatrixF distances;
};

/// The k nearest rows of each row. k counts the row itself, which comes first, and is clamped to the number of rows.
/// Throws InputError without rows, for k < 1, for a value that is not finite, and for a zero row under an angle.
[[nodiscard]] Neighbours nearest_neighbours(const MatrixViewF& data, Index k, const Distance& distance = {},
                                            const Execution& execution = {});

/// A set of rows, ready to be searched by any number of threads. Copies share the tree.
class VpTree {
 public:
  /// Throws as nearest_neighbours does.
  explicit VpTree(MatrixF data, const Distance& distance = {}, int threads = 0);

  /// The k nearest rows of the data for each row of `queries`. k is clamped to the number of rows.
  [[nodiscard]] Neighbours search(const MatrixViewF& queries, Index k, const Execution& execution = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace shrom::knn
