// Step 3. Neighbours become a weighted graph, in which every shape has a scale of its own.

#include <shrom/core/pca.hpp>
#include <shrom/knn/fuzzy_graph.hpp>

#include "drops.hpp"
#include "figure.hpp"

using namespace shrom;
using namespace shrom::tutorial;

static Figure step() {
  const MatrixF q = srvfs_of(drops());
  const knn::Neighbours neighbours = knn::nearest_neighbours(q, 10);
  const std::vector<knn::Edge> edges = knn::fuzzy_graph(neighbours);

  // However lonely a shape is, it is tied with weight 1 to its nearest neighbour.
  std::vector<float> strongest(q.rows());
  for (const knn::Edge& edge : edges) {
    for (const Index end : {edge.from, edge.to}) strongest[end] = std::max(strongest[end], edge.weight);
  }
  const float least = std::ranges::min(strongest);
  claim(least > 0.9999F, text(edges.size(), " edges; each shape's strongest has weight ", least, "."));

  // The shapes whose ninth neighbours are the nearest and the furthest of all.
  Index crowded = 0;
  Index lonely = 0;
  neighbours.distances.col(9).minCoeff(&crowded);
  const double reach = neighbours.distances.col(9).maxCoeff(&lonely);

  Figure figure(2, 340);
  figure.plot("the weights of two shapes' edges", {{0, 0}, {1.1 * reach, 1}}, "distance");
  for (const knn::Edge& edge : edges) {
    const Point place((q.row(edge.from) - q.row(edge.to)).norm(), edge.weight);
    if (edge.from == crowded || edge.to == crowded) figure.dot(place, blue, 3);
    if (edge.from == lonely || edge.to == lonely) figure.dot(place, orange, 3);
  }
  figure.label({0.05 * reach, 0.7}, "a common shape", blue);
  figure.label({0.4 * reach, 0.4}, "a rare shape", orange);

  const Outline places = as_points(core::project(core::fit_pca(q, 2), q));
  figure.panel("edges above 1/2, over two principal components", geometry::bounds(places));
  for (const knn::Edge& edge : edges) {
    if (edge.weight > 0.5F) figure.line(Outline{places[edge.from], places[edge.to]}, grey, edge.weight);
  }
  figure.dot(places[crowded], blue, 5);
  figure.dot(places[lonely], orange, 5);
  return figure;
}

int main(int argc, char** argv) { return run_step(argc, argv, step); }
