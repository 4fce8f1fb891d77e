#pragma once

#include <shrom/knn/fuzzy_graph.hpp>

namespace shrom::knn {

/// The component of each vertex. They are numbered from 0, in order of their first vertices.
[[nodiscard]] std::vector<Index> connected_components(Index vertices, std::span<const Edge> edges);

/// How often each of the labels 0, 1, ... occurs. Negative labels are passed over.
[[nodiscard]] std::vector<Index> label_counts(std::span<const Index> labels);

}  // namespace shrom::knn
