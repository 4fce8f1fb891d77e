#include <shrom/eval/dbscan.hpp>
#include <shrom/eval/partitions.hpp>
#include <shrom/eval/rings.hpp>
#include <shrom/knn/vp_tree.hpp>

#include "eval/three_groups.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"

#include <complex>
#include <numeric>

using namespace shrom;
using namespace shrom::eval;

namespace {

/// Row i lies in group i % groups.
MatrixF separate_groups(Index rows, Index cols, Index groups) {
  MatrixF data = random_matrix<float>(rows, cols);
  for (Index i = 0; i < rows; ++i) data(i, i % groups) += 25;
  return data;
}

/// Row i lies near ellipse i % 5. They are concentric, or else of like size and crossing.
MatrixF five_ellipses(bool crossing, float jitter = 0.06F, Index count = 2000) {
  core::Random random(0, "test rings");
  MatrixF points = jitter * random_matrix<float>(count, 2);
  for (Index i = 0; i < points.rows(); ++i) {
    const auto ring = static_cast<double>(i % 5);
    const double t = random.uniform(0, 2 * std::numbers::pi);
    std::complex<double> z(std::cos(t), 0.6 * std::sin(t));
    z = crossing ? (z * (3 + 0.3 * ring) + 1.5) * std::polar(1.0, 1.25 * ring) : z * std::polar(1 + ring, 0.5);
    points.row(i) += geometry::Point(z.real() + 40, z.imag()).cast<float>();
  }
  return points;
}

}  // namespace

TEST_CASE("k-means reaches scikit-learn's optimum", "[eval]") {
  const Clustering found = kmeans(three_groups(), {.k = 3, .starts = 50});
  CHECK_THAT(as_row(std::span(found.distances)).squaredNorm(), near(843.091, 0.01));
}

TEST_CASE("k-means finds separate groups and their number, at any thread count", "[eval]") {
  const MatrixF data = separate_groups(GENERATE(200, 9000), 12, 5);
  const Clustering found = kmeans(data, {.k = 5}, 3);
  CHECK(adjusted_rand_index(found.labels, in_turn(data.rows(), 5)) == 1.0);
  CHECK(found.centres == kmeans(data, {.k = 5}, 1).centres);
  CHECK(choose_k(data, Space::flat, {.k = 8, .starts = 2}).k == 5);
}

TEST_CASE("k-means gives no more clusters than there are distinct rows, however rare", "[eval]") {
  MatrixF data = MatrixF::Ones(100'000, 2);
  CHECK(kmeans(data).centres.rows() == 1);
  CHECK(choose_k(data, Space::flat, {}).k == 1);
  data(5, 0) = 2;
  CHECK(kmeans(data).centres == MatrixF{{1, 1}, {2, 1}});
  data(7, 1) = NAN;
  CHECK_THROWS_WITH(kmeans(data), mentions("not finite"));
}

TEST_CASE("a geodesic centre is the mean of the angles, not of the chords", "[eval]") {
  const MatrixF points{{1, 0}, {1, 0}, {std::cos(2.1F), std::sin(2.1F)}};
  const Clustering found = geodesic_kmeans(points, {.k = 1});
  CHECK_THAT(std::atan2(found.centres(0, 1), found.centres(0, 0)), near(0.7, 1e-5));
  CHECK_THAT(found.distances[2], near(1.4, 1e-5));
}

TEST_CASE("DBSCAN's labels equal scikit-learn's", "[eval]") {
  // Columns of zeros change no distance, but take the path of wide data.
  MatrixF data = MatrixF::Zero(300, GENERATE(2, 12));
  data.leftCols(2) = three_groups().leftCols(2);
  const std::tuple<double, Index, Index, Index, Index> cases[] = {
      {0.15, 4, 16, 104, 121164}, {0.25, 8, 10, 67, 63527}, {0.3, 12, 3, 129, -11383}};
  for (const auto& [eps, min_samples, clusters, noisy, weighted_sum] : cases) {
    const DbscanRun run = dbscan(data, eps, min_samples);
    CHECK(run.clusters == clusters);
    CHECK(std::ranges::count(run.labels, noise) == noisy);
    CHECK(std::inner_product(run.labels.begin(), run.labels.end(), core::iota(300).begin(), Index{0}) == weighted_sum);
  }
  CHECK(dbscan(data, 100, 301).noise_share == 1.0);
  CHECK(dbscan(data, 100, 1).clusters == 1);
  CHECK_THROWS_WITH(dbscan(data, 0, 5), mentions("eps"));
}

TEST_CASE("the steadiest run of a sweep finds separate groups", "[eval]") {
  const DbscanSweep sweep = sweep_dbscan(separate_groups(3000, 4, 4));
  CHECK(sweep.runs.size() == 24);
  CHECK(adjusted_rand_index(sweep.runs[sweep.steadiest].labels, in_turn(3000, 4)) > 0.99);
}

TEST_CASE("ring clustering recovers five noisy ellipses", "[eval]") {
  const RingClustering concentric = cluster_rings(five_ellipses(false), 0);
  REQUIRE(concentric.rings.size() == 5);
  CHECK(adjusted_rand_index(concentric.labels, in_turn(2000, 5)) > 0.99);
  for (int c = 0; c < 5; ++c) CHECK_THAT(concentric.rings[c].length, near(2 * (c + 1), 0.06));
  CHECK_THAT(concentric.memberships.row(0).sum(), near(1, 1e-12));
}

TEST_CASE("on crossing ellipses, ring clustering does as well as knowing the ellipses", "[eval]") {
  const MatrixF points = five_ellipses(true);
  const auto nearest = knn::VpTree(five_ellipses(true, 0, 200'000)).search(points, 1).indices;
  std::vector<Index> ideal(2000);
  for (Index i = 0; i < 2000; ++i) ideal[i] = nearest(i) % 5;
  const double found = adjusted_rand_index(cluster_rings(points, 5).labels, in_turn(2000, 5));
  CHECK_THAT(found, near(adjusted_rand_index(ideal, in_turn(2000, 5)), 0.01));
}

TEST_CASE("an ellipse is hollow, and a normal cloud is not", "[eval]") {
  CHECK(hollowness(MatrixF(five_ellipses(false, 0)(Eigen::seq(0, 1999, 5), Eigen::indexing::all))) > 0.9);
  CHECK_THAT(hollowness(random_matrix<float>(20'000, 2)), near(std::sqrt(std::log(0.9) / std::log(0.5)), 0.015));
}

TEST_CASE("ring clustering refuses points that no ring fits", "[eval]") {
  CHECK_THROWS_WITH(cluster_rings(MatrixF::Ones(50, 2), 2), mentions("one line"));
  CHECK_THROWS_WITH(cluster_rings(three_groups(), 2), mentions("plane"));
  CHECK_THROWS_WITH(cluster_rings(three_groups().topLeftCorner(8, 2), 2), mentions("each takes 6"));
}
