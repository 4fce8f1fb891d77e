#include <shrom/knn/layout.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

#include <cstdint>
#include <vector>

using namespace shrom;

TEST_CASE("in the layout of separate rings, each point is nearest to one that it is joined to", "[knn]") {
  constexpr std::int32_t ring = 8;
  constexpr std::int32_t count = 3 * ring;
  const auto next = [](std::int32_t i) { return i / ring * ring + (i + 1) % ring; };
  std::vector<knn::Edge> edges;
  edges.reserve(count);
  for (std::int32_t i = 0; i < count; ++i) edges.push_back({i, next(i), 1.0F});

  const MatrixF places = knn::lay_out(edges, random_matrix<float>(count, 3));
  const knn::Neighbours nearest = knn::nearest_neighbours(places, 2);
  for (std::int32_t i = 0; i < count; ++i) {
    const std::int32_t j = nearest.indices(i, 1);
    CHECK((j == next(i) || i == next(j)));
  }
  CHECK(places.colwise().mean().norm() < 1e-3);
  CHECK_THROWS_AS(knn::lay_out(edges, random_matrix<float>(count - 1, 3)), InputError);
}

TEST_CASE("a point settles midway between near anchors, and beside the heavier of far ones", "[knn]") {
  const knn::Affinity cauchy{1, 1};
  CHECK(std::abs(knn::settle_among(MatrixF{{0, 0}, {0.2F, 0}}, std::vector{1.0, 1.0}, cauchy)[0] - 0.1) < 1e-5);
  // At x = 100 - e, the pulls are 1.1 e and about 1 / 100.
  CHECK(std::abs(knn::settle_among(MatrixF{{0, 0}, {100, 0}}, std::vector{1.0, 1.1}, cauchy)[0] - (100 - 1 / 110.0)) <
        1e-4);
  CHECK_THROWS_AS(knn::settle_among(MatrixF{{0, 0}}, std::vector{0.0}, cauchy), InputError);
}
