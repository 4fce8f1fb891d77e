#include <shrom/eval/dimension.hpp>
#include <shrom/eval/embedding.hpp>
#include <shrom/eval/partitions.hpp>

#include "eval/three_groups.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"

#include <numeric>

using namespace shrom;
using namespace shrom::eval;

TEST_CASE("scores of an embedding equal scikit-learn's and SciPy's", "[eval]") {
  const MatrixF data = three_groups();
  CHECK_THAT(trustworthiness(data, data.leftCols(2)), near(0.82090186, 1e-6));
  CHECK_THAT(trustworthiness(data, data.leftCols(2), 5), near(0.81766210, 1e-6));
  CHECK_THAT(knn_overlap(data, data.leftCols(2)), near(0.44413333, 1e-6));
  CHECK_THAT(distance_correlation(data, data.leftCols(2)), near(0.68830560, 1e-7));
  CHECK_THAT(distance_correlation(data, data.leftCols(2), 20'000), near(0.688, 0.02));
  CHECK_THAT(spearman(std::vector{1., 2., 2., 3., 5., 5.}, std::vector{2., 1., 4., 4., 4., 9.}),
             near(0.75036648, 1e-8));
  CHECK(trustworthiness(data, data) == 1.0);
  CHECK(std::isnan(knn_overlap(data.topRows(1), data.topRows(1))));
}

TEST_CASE("scores of a partition equal scikit-learn's", "[eval]") {
  const MatrixF data = three_groups();
  const std::vector<Index> labels = in_turn(300, 3);
  std::vector<Index> quadrants(300);
  for (Index i = 0; i < 300; ++i) quadrants[i] = (data(i, 0) > 0.5 ? -7 : 0) + (data(i, 1) > 0.5 ? 100 : 0);
  CHECK_THAT(adjusted_rand_index(labels, quadrants), near(0.15463597, 1e-8));
  CHECK(adjusted_rand_index(in_turn(5, 1), in_turn(5, 1)) == 1.0);
  CHECK_THAT(silhouette(data, labels), near(0.12853181, 1e-6));
  CHECK_THAT(silhouette(data.rowwise().normalized(), labels, Space::sphere), near(0.15123413, 1e-6));
  CHECK(std::isnan(silhouette(data, in_turn(300, 1))));
  CHECK(number_labels(std::vector<std::string>{"b", "a", "b"}) == std::vector<Index>{0, 1, 0});
}

TEST_CASE("a Jacobian's stretch follows from its singular values", "[eval]") {
  CHECK_THAT(stretch(MatrixF{{3, 4, 0}, {0, 0, 5}}).n_eff, near(2, 1e-12));
  CHECK_THAT(stretch(MatrixF{{3, 4, 0}, {0, 0, 5}}).isometry_defect, near(0, 1e-7));
  CHECK_THAT(stretch(MatrixF{{2, 0, 0}, {0, 1, 0}}).n_eff, near(25.0 / 17, 1e-12));
  CHECK_THAT(stretch(MatrixF{{2, 0, 0}, {0, 1, 0}}).isometry_defect, near(0.6, 1e-12));
  CHECK_THAT(anisotropy(MatrixF{{3, 3}, {-3, -3}, {1, -1}, {-1, 1}}), near(9, 1e-6));
}

TEST_CASE("connectivity counts the pieces of a latent, and those of mixed class", "[eval]") {
  const MatrixF codes{{0}, {1}, {2}, {3}, {100}, {101}};
  const Connectivity found = connectivity(codes, std::vector<Index>{0, 0, 0, 1, 1, 1}, 1);
  CHECK(found.components == 2);
  CHECK(found.mixed == 1);
  CHECK_THAT(found.largest, near(4.0 / 6, 1e-12));
  CHECK_THAT(found.purity, near(5.0 / 6, 1e-12));
  CHECK(found.mean_distance == 1.0);
}

TEST_CASE("entropy efficiency is 1 for even coverage and 0 for a constant", "[eval]") {
  std::vector<double> even(1000);
  std::iota(even.begin(), even.end(), 0.0);
  CHECK_THAT(entropy_efficiency(even), near(1, 1e-9));
  CHECK_THAT(entropy_efficiency({1, 1, 5, 900, NAN}), near(1.5 * std::log(2) / std::log(3), 1e-12));
  CHECK(entropy_efficiency({2, 2, 2}) == 0.0);
}

TEST_CASE("every estimator finds the dimension of a sphere, with or without copies", "[eval]") {
  const Index dimension = GENERATE(2, 3);
  MatrixF data = MatrixF::Zero(3000, 12);
  data.leftCols(dimension + 1) = random_matrix<float>(3000, dimension + 1).rowwise().normalized();
  data.bottomRows(500) = data.topRows(500);
  const IntrinsicDimension found = intrinsic_dimension(data);
  CHECK_THAT(found.correlation, near(dimension, 0.15));
  CHECK_THAT(found.two_nn, near(dimension, 0.2));
  CHECK_THAT(found.levina_bickel, near(dimension, 0.1));
  CHECK(found.pca == dimension + 1);
}
