#include <shrom/knn/edge_sampler.hpp>

namespace shrom::knn {

EdgeSampler::EdgeSampler(std::span<const Edge> edges) {
  const Index count = std::ssize(edges);
  double total = 0.0;
  for (const Edge& edge : edges) total += edge.weight;
  require(total > 0.0, "the neighbour graph has no edges to draw");
  const double scale = static_cast<double>(count) / total;
  const auto mass = [&](Index i) { return edges[i].weight * scale; };

  // Each light edge's slot is topped up from the current heavy edge. Once that has given so much that it is light
  // itself, the next heavy edge tops it up in turn.
  const auto next_heavy = [&](Index i) {
    while (i < count && mass(i) <= 1.0) ++i;
    return i;
  };
  slots_.reserve(count);
  for (const Edge& edge : edges) slots_.push_back({{{edge.from, edge.to}, {edge.from, edge.to}}, 1.0F});
  Index heavy = next_heavy(0);
  double left = heavy < count ? mass(heavy) : 0.0;
  const auto top_up = [&](Index slot, double share) {
    slots_[slot].share = static_cast<float>(share);
    slots_[slot].ends[1][0] = edges[heavy].from;
    slots_[slot].ends[1][1] = edges[heavy].to;
  };
  for (Index light = 0; light < count && heavy < count; ++light) {
    if (mass(light) > 1.0) continue;
    top_up(light, mass(light));
    left -= 1.0 - mass(light);
    while (left < 1.0) {
      const Index spent = std::exchange(heavy, next_heavy(heavy + 1));
      if (heavy == count) break;
      top_up(spent, left);
      left += mass(heavy) - 1.0;
    }
  }
}

}  // namespace shrom::knn
