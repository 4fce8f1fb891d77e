#include <shrom/core/padded.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/core/statistics.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;
using namespace shrom::core;

TEST_CASE("operands of the wrong size are refused with the operation and both shapes", "[core]") {
  const MatrixF a = MatrixF::Ones(2, 3);
  const Padded<float> fitting(3, 5);
  const Padded<float> too_tall(4, 5);
  Padded<float> result(2, 5);
  Padded<float> too_short(1, 5);
  CHECK_NOTHROW(multiply<float>(a, fitting.block(), result.block()));
  CHECK_THROWS_WITH(multiply<float>(a, too_tall.block(), result.block()),
                    "matrix product: the operands of 2 x 3 and 4 x 5 do not fit");
  CHECK_THROWS_WITH(multiply<float>(a, fitting.block(), too_short.block()),
                    "storing a matrix product: the operands of 2 x 5 and 1 x 5 do not fit");
  CHECK_THROWS_WITH(project(fit_pca(a, 2), MatrixF::Ones(6, 4)),
                    "projection on principal axes: the operands of 6 x 4 and 3 x 2 do not fit");
}

TEST_CASE("principal axes of a cross are its arms", "[core]") {
  const MatrixF data{{13, 14, 5}, {7, 6, 5}, {10, 10, 6}, {10, 10, 4}};
  const Pca pca = fit_pca(data, 2);
  CHECK((pca.axes - MatrixF{{0.6F, 0}, {0.8F, 0}, {0, 1}}).norm() < 1e-6);
  CHECK((pca.variances - Row{{50.0 / 3, 2.0 / 3, 0}}).norm() < 1e-6);
  CHECK((project(pca, data) - MatrixF{{5, 0}, {-5, 0}, {0, 1}, {0, -1}}).norm() < 1e-5);
}

TEST_CASE("principal components are uncorrelated, and the same on any number of threads", "[core]") {
  const MatrixF data = random_matrix<float>(3000, 70).lazyProduct(random_matrix<float>(70, 70, 1));
  const Pca pca = fit_pca(data, 5, 1);
  const Matrix scores = project(pca, data).cast<double>();
  Matrix covariance = scores.transpose().lazyProduct(scores) / 2999;
  covariance.diagonal() -= pca.variances.head(5).transpose();
  CHECK(covariance.norm() < 1e-2);
  CHECK(fit_pca(data, 5, 3).axes == pca.axes);
}

TEST_CASE("quantiles are linear between order statistics", "[core]") {
  CHECK(median({4, 1, 3, 2}) == 2.5);
  CHECK(quantile({4, 1, 3, 2}, 1.0) == 4);
  CHECK(standard_deviation(std::vector{1.0, 2.0, 3.0}) == 1);
}

TEST_CASE("wide data has the components of its narrow copy, also with fewer rows than are asked for", "[core]") {
  const Index rows = GENERATE(4, 400);
  MatrixF narrow = random_matrix<float>(rows, 200);
  for (Index j = 0; j < narrow.cols(); ++j) narrow.col(j) /= static_cast<float>(1 + j);
  const Pca exact = fit_pca(narrow, 8);
  const Pca wide = fit_pca(MatrixF(narrow.replicate(1, 4) / 2), 8);
  CHECK((wide.variances.head(8) - exact.variances.head(8)).norm() < 1e-5);
  CHECK_THAT(wide.variances.sum(), near(exact.variances.sum(), 1e-5));
  CHECK((2 * wide.axes.topLeftCorner(200, 3) - exact.axes.leftCols(3)).norm() < 1e-3);
  CHECK(wide.axes.transpose().lazyProduct(wide.axes).isIdentity(1e-4F));
}
