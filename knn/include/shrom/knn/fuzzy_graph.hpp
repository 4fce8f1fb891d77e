#pragma once

#include <shrom/knn/vp_tree.hpp>

#include <vector>

namespace shrom::knn {

/// An undirected edge.
struct Edge {
  std::int32_t from;
  std::int32_t to;
  float weight;
};

/// UMAP's fuzzy simplicial set, from the result of nearest_neighbours. A row's neighbour at distance d has membership
/// w = exp(-max(0, d - rho) / sigma), where rho is the row's smallest positive distance, and sigma makes its k - 1
/// memberships sum to log2(k). An edge's weight is the union w + w' - w w' of its two directions.
/// Each edge of positive weight is listed once, in order of `from`. Throws InputError for k < 2.
[[nodiscard]] std::vector<Edge> fuzzy_graph(const Neighbours& neighbours, int threads = 0);

/// The edges that two graphs share, as a fraction of those in either. Weights and directions do not count.
[[nodiscard]] double edge_jaccard(std::span<const Edge> a, std::span<const Edge> b);

/// The affinity of two latent points at distance d is 1 / (1 + a d^(2b)).
struct Affinity {
  double a;
  double b;
};

/// The affinity that best fits 1 up to `min_dist` and exp(-(d - min_dist) / spread) beyond, by least squares on 300
/// points from 0 to 3 spread. Throws InputError unless 0 <= min_dist <= spread and spread > 0.
[[nodiscard]] Affinity fit_affinity(double min_dist, double spread);

}  // namespace shrom::knn
