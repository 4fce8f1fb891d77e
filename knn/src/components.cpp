#include <shrom/knn/components.hpp>
#include <shrom/knn/disjoint_sets.hpp>

namespace shrom::knn {

std::vector<Index> connected_components(Index vertices, std::span<const Edge> edges) {
  DisjointSets sets(vertices);
  for (const Edge& edge : edges) sets.join(edge.from, edge.to);
  std::vector<Index> labels(vertices);
  Index count = 0;
  for (Index i = 0; i < vertices; ++i) labels[i] = sets.first(i) == i ? count++ : labels[sets.first(i)];
  return labels;
}

std::vector<Index> label_counts(std::span<const Index> labels) {
  std::vector<Index> counts;
  for (const Index label : labels) {
    if (label >= std::ssize(counts)) counts.resize(label + 1);
    if (label >= 0) ++counts[label];
  }
  return counts;
}

}  // namespace shrom::knn
