#include <shrom/knn/components.hpp>
#include <shrom/knn/edge_sampler.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;

TEST_CASE("fuzzy weights equal umap-learn's", "[knn]") {
  const MatrixF line{{0}, {1}, {3}, {7}, {8}, {8}, {14.5}, {30}};
  // From fuzzy_simplicial_set in umap-learn 0.5.12.
  const std::vector<knn::Edge> expected{
      {0, 1, 1.000000F}, {0, 2, 0.892131F}, {0, 3, 0.339973F}, {0, 4, 0.284022F}, {1, 2, 1.000000F}, {1, 3, 0.361992F},
      {1, 4, 0.235849F}, {2, 3, 0.550263F}, {2, 4, 0.417823F}, {2, 5, 0.207147F}, {2, 6, 0.003285F}, {3, 4, 1.000000F},
      {3, 5, 1.000000F}, {3, 6, 0.318652F}, {3, 7, 0.406078F}, {4, 5, 1.000000F}, {4, 6, 1.000000F}, {4, 7, 0.457925F},
      {5, 6, 1.000000F}, {5, 7, 0.457925F}, {6, 7, 1.000000F}};
  const std::vector<knn::Edge> edges = knn::fuzzy_graph(knn::nearest_neighbours(line, 5));
  Matrix weights = Matrix::Zero(8, 8);
  for (const knn::Edge& edge : edges)
    weights(std::min(edge.from, edge.to), std::max(edge.from, edge.to)) += edge.weight;
  for (const knn::Edge& edge : expected) weights(edge.from, edge.to) -= edge.weight;
  CHECK(weights.cwiseAbs().maxCoeff() < 2e-5);
}

TEST_CASE("identical rows are joined with weight 1", "[knn]") {
  const std::vector<knn::Edge> edges = knn::fuzzy_graph(knn::nearest_neighbours(MatrixF::Ones(20, 3), 5));
  CHECK(edges.size() == 10 + 15 * 4);
  for (const knn::Edge& edge : edges) CHECK(edge.weight == 1.0F);
}

TEST_CASE("k counts the point itself", "[knn]") {
  const MatrixF line{{0}, {1}, {3}};
  CHECK_THROWS_WITH(knn::fuzzy_graph(knn::nearest_neighbours(line, 1)), mentions("counts the point itself"));
  CHECK(knn::fuzzy_graph(knn::nearest_neighbours(line, 2)).size() == 2);
}

TEST_CASE("two far groups are two components", "[knn]") {
  MatrixF data = random_matrix<float>(100, 3);
  data.bottomRows(40).array() += 100;
  const std::vector<Index> labels = knn::connected_components(100, knn::fuzzy_graph(knn::nearest_neighbours(data, 10)));
  CHECK(knn::label_counts(labels) == std::vector<Index>{60, 40});
}

TEST_CASE("the Jaccard index of two graphs ignores direction", "[knn]") {
  const std::vector<knn::Edge> a{{0, 1, 1}, {1, 2, 1}, {2, 3, 1}};
  const std::vector<knn::Edge> b{{1, 0, 0.5}, {0, 3, 1}};
  CHECK(knn::edge_jaccard(a, b) == 0.25);
}

TEST_CASE("the affinity's a and b equal umap-learn's", "[knn]") {
  const double cases[][3] = {
      {0.001, 1.929074, 0.791504}, {0.01, 1.895606, 0.800638}, {0.1, 1.576944, 0.895061}, {0.5, 0.583030, 1.334167}};
  for (const auto& [min_dist, a, b] : cases) {
    CHECK_THAT(knn::fit_affinity(min_dist, 1).a, near(a, 2e-5));
    CHECK_THAT(knn::fit_affinity(min_dist, 1).b, near(b, 2e-5));
    CHECK_THAT(knn::fit_affinity(2 * min_dist, 2).a, near(a / std::pow(4, b), 2e-5));
  }
  CHECK_THAT(knn::fit_affinity(1, 1).b, near(1.93, 0.01));
  CHECK_THROWS_WITH(knn::fit_affinity(2, 1), mentions("min_dist"));
}

TEST_CASE("edges are drawn in proportion to weight, and in both directions", "[knn]") {
  const std::vector<knn::Edge> edges{{0, 1, 0.9F}, {0, 2, 0.05F}, {1, 2, 0.55F}, {1, 3, 0}, {2, 3, 1}, {3, 0, 0.5F}};
  const knn::EdgeSampler sampler(edges);
  core::Random random(1, "test edges");
  constexpr int draws = 400'000;
  Matrix share = Matrix::Zero(4, 4);
  for (int i = 0; i < draws; ++i) {
    const auto [from, to] = sampler.draw(random);
    share(from, to) += 1.0 / draws;
  }
  for (const knn::Edge& edge : edges) {
    CHECK_THAT(share(edge.from, edge.to), near(edge.weight / 6, 2e-3));
    CHECK_THAT(share(edge.to, edge.from), near(edge.weight / 6, 2e-3));
  }
  CHECK_THROWS_WITH(knn::EdgeSampler({}), mentions("no edges"));
}
