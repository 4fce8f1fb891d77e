#pragma once

// A graph drawn as points, in the manner of UMAP: edges pull their ends together, and all points push each other apart.

#include <shrom/core/execution.hpp>
#include <shrom/core/matrix.hpp>
#include <shrom/knn/fuzzy_graph.hpp>

#include <cstdint>
#include <span>

namespace shrom::knn {

struct LayoutOptions {
  double min_dist = 0.1;   ///< How closely neighbours may pack. More spreads clusters out.
  double spread = 1.0;     ///< The distance over which affinity falls off. More makes the whole layout larger.
  Index negatives = 5;     ///< The points that push for each edge that pulls. More makes the repulsion less noisy.
  double repulsion = 5.0;  ///< Their weight together. More keeps the very nearest neighbours, and less the clusters.
  Index steps = 3000;      ///< The edges drawn for each point. More settles the layout further.
  std::uint64_t seed = 0;
};

/// One row for each vertex, found by stochastic descent on UMAP's cross-entropy. `start` gives the dimension and the
/// overall arrangement, at any scale. The result is centred, and its axes are its principal ones.
/// Throws InputError if no edge has weight, or one ends outside `start`.
[[nodiscard]] MatrixF lay_out(std::span<const Edge> edges, const MatrixViewF& start, const LayoutOptions& options = {},
                              const Execution& execution = {});

/// Where a new point comes to rest if each row of `anchors` pulls on it with its weight, as an edge would. It sets out
/// from the heaviest. A far anchor pulls less than a near one, so a point with neighbours in two clusters joins one of
/// them and does not land in between. Throws InputError unless there is a weight for each anchor, and one is positive.
[[nodiscard]] RowF settle_among(const MatrixViewF& anchors, std::span<const double> weights, const Affinity& affinity);

}  // namespace shrom::knn
