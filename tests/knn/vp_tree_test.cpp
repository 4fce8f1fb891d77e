#include <shrom/knn/vp_tree.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/variants.hpp"

using namespace shrom;
using knn::Metric;

namespace {

double distance_between(const Row& x, const Row& y, const knn::Distance& distance) {
  if (distance.metric == Metric::euclidean) return (x - y).norm();
  if (distance.metric == Metric::minkowski)
    return std::pow((x - y).array().abs().pow(distance.p).sum(), 1 / distance.p);
  const double cosine = std::min(1.0, x.dot(y) / (x.norm() * y.norm()));
  return distance.metric == Metric::cosine ? 1 - cosine : std::acos(cosine);
}

/// Compares about 25 rows of a result with brute force.
void check_neighbours(const knn::Neighbours& found, const MatrixF& data, const MatrixF& queries, bool self,
                      const knn::Distance& distance = {}) {
  for (Index i = 0; i < queries.rows(); i += queries.rows() / 25 + 1) {
    std::vector<std::pair<double, Index>> all;
    for (Index j = 0; j < data.rows(); ++j) {
      const double d = distance_between(queries.row(i).cast<double>(), data.row(j).cast<double>(), distance);
      all.emplace_back(self && i == j ? -1.0 : d, j);
    }
    std::sort(all.begin(), all.end());
    bool same = true;
    for (Index j = 0; j < found.indices.cols(); ++j) {
      const double d = std::max(0.0, all[j].first);
      same = same && found.indices(i, j) == all[j].second && std::abs(found.distances(i, j) - d) <= 1e-4 * d;
    }
    INFO("query " << i);
    REQUIRE(same);
  }
}

/// Points near a curved surface.
MatrixF noisy_surface(Index rows, Index cols, std::uint64_t seed = 0) {
  const MatrixF phases = random_matrix<float>(rows, 2, seed).lazyProduct(random_matrix<float>(2, cols, 99));
  return phases.array().sin().matrix() + 0.02F * random_matrix<float>(rows, cols, seed + 1);
}

}  // namespace

TEST_CASE("neighbours equal brute force at any size and width", "[knn]") {
  const auto [rows, cols] =
      GENERATE(std::pair<Index, Index>{1, 3}, std::pair<Index, Index>{33, 1}, std::pair<Index, Index>{3000, 2},
               std::pair<Index, Index>{700, 9}, std::pair<Index, Index>{300, 150}, std::pair<Index, Index>{1500, 150});
  const MatrixF data = noisy_surface(rows, cols);
  with_every_kernel_variant([&] {
    const knn::Neighbours found = knn::nearest_neighbours(data, 50);
    CHECK(found.indices.cols() == std::min<Index>(50, data.rows()));
    check_neighbours(found, data, data, true);
  });
}

TEST_CASE("every metric finds the neighbours of brute force, for the data and for other queries", "[knn]") {
  const auto distance = GENERATE(knn::Distance{}, knn::Distance{Metric::cosine}, knn::Distance{Metric::geodesic},
                                 knn::Distance{Metric::minkowski, 1}, knn::Distance{Metric::minkowski, 3},
                                 knn::Distance{Metric::minkowski, 1.5});
  const MatrixF data = noisy_surface(400, 20);
  const MatrixF queries = noisy_surface(150, 20, 5);
  with_every_kernel_variant([&] {
    check_neighbours(knn::nearest_neighbours(data, 7, distance), data, data, true, distance);
    const knn::VpTree tree(data, distance);
    check_neighbours(tree.search(queries, 7), data, queries, false, distance);
    check_neighbours(tree.search(queries.topRows(1), 1), data, queries.topRows(1), false, distance);
  });
}

TEST_CASE("ties are broken by index, and a row comes before its copies", "[knn]") {
  const MatrixF copies = noisy_surface(30, 12).replicate(9, 1);
  check_neighbours(knn::nearest_neighbours(copies, 5), copies, copies, true);
  check_neighbours(knn::nearest_neighbours(copies, 20), copies, copies, true);
  const MatrixF lattice = random_matrix<float>(2000, 10).array().round();
  check_neighbours(knn::nearest_neighbours(lattice, 30), lattice, lattice, true);
  const MatrixF equal = MatrixF::Ones(100'000, 4);
  CHECK(knn::nearest_neighbours(equal, 3).indices.row(777) == Eigen::RowVector3i(777, 0, 1));
}

TEST_CASE("neighbours are exact at any scale, offset and spread of scales", "[knn]") {
  MatrixF data = noisy_surface(600, 24) * GENERATE(1e-25F, 1.0F, 1e25F);
  SECTION("offset") { data.array() += 1e4F * data(0, 0); }
  SECTION("a tight group") { data.topRows(300) *= 1e-6F; }
  SECTION("an outlier") { data.row(24) *= 1e9F; }
  check_neighbours(knn::nearest_neighbours(data, 10), data, data, true);
}

TEST_CASE("neighbours are exact in pure noise, where wide rows are compared as bytes", "[knn]") {
  MatrixF data = random_matrix<float>(900, GENERATE(64, 101, 207, 400));
  SECTION("with a few heavy values") { data = data.array().cube(); }
  SECTION("with ties") { data = data.array().round(); }
  SECTION("with near copies") { data.topRows(400) = (1e-4F * data.topRows(400)).rowwise() + data.row(899); }
  with_every_kernel_variant([&] { check_neighbours(knn::nearest_neighbours(data, 20), data, data, true); });
}

TEST_CASE("neighbours do not depend on the number of threads", "[knn]") {
  const MatrixF data = noisy_surface(2000, 30);
  const knn::Neighbours one = knn::nearest_neighbours(data, 15, {}, {.threads = 1});
  const knn::Neighbours three = knn::nearest_neighbours(data, 15, {}, {.threads = 3});
  CHECK((one.indices == three.indices && one.distances == three.distances));
}

TEST_CASE("a search refuses what it cannot compare", "[knn]") {
  MatrixF data = noisy_surface(10, 3);
  CHECK_THROWS_WITH(knn::nearest_neighbours(data, 0), mentions("at least 1"));
  CHECK_THROWS_WITH(knn::nearest_neighbours(data.topRows(0), 2), mentions("one row"));
  CHECK_THROWS_WITH(knn::nearest_neighbours(data, 2, {Metric::minkowski, 0.5}), mentions("from 1 to 8"));
  CHECK_THROWS_WITH(knn::VpTree(data).search(MatrixF::Zero(1, 4), 1), mentions("4 columns"));
  data.row(4).setZero();
  CHECK_THROWS_WITH(knn::nearest_neighbours(data, 2, {Metric::cosine}), mentions("row 4 is zero"));
  data(6, 1) = NAN;
  CHECK_THROWS_WITH(knn::nearest_neighbours(data, 2), mentions("row 6"));
}
