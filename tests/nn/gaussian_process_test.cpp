#include <shrom/nn/gaussian_process.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

#include <Eigen/LU>

using namespace shrom;
using namespace shrom::nn;

TEST_CASE("kriging's weights and variance solve the textbook's system with its multiplier", "[nn]") {
  const Matrix x = random_matrix(9, 2);
  const Covariance covariance{Row{{0.8, 2.0}}, 0.01, GENERATE(Kernel::smooth, Kernel::trend)};
  const auto between = [&](const Row& a, const Row& b) {
    const double d = std::sqrt(5.0) * (a - b).cwiseQuotient(covariance.lengths).norm();
    const double e = std::sqrt(0.6) * d;
    const double trend = 2 * (a[0] * b[0] / 0.64 + a[1] * b[1] / 4);
    return covariance.kernel == Kernel::smooth ? (1 + d + d * d / 3) * std::exp(-d) : (1 + e) * std::exp(-e) + trend;
  };
  Matrix system = Matrix::Ones(9, 9);
  Row right = Row::Ones(9);
  system(8, 8) = 0;
  for (Index i = 0; i < 8; ++i) {
    for (Index j = 0; j < 8; ++j) system(i, j) = between(x.row(i), x.row(j)) + (i == j ? 0.01 : 0.0);
    right[i] = between(x.row(i), x.row(8));
  }
  const Row solution = right * system.inverse();

  const GaussianProcess::Answer from_eight = GaussianProcess(x.topRows(8), covariance)(row_span(x, 8));
  const GaussianProcess::Answer left_out = GaussianProcess(x, covariance).without(8);
  const GaussianProcess::Answer distrusted = krige(x, covariance, 1e14 * Row::Unit(9, 8), row_span(x, 8));
  for (const GaussianProcess::Answer& answer : {from_eight, left_out, distrusted}) {
    CHECK((answer.weights.head(8) - solution.head(8)).norm() < 1e-9);
    CHECK_THAT(answer.variance, near(between(x.row(8), x.row(8)) + 0.01 - solution.dot(right), 1e-9));
  }
}

TEST_CASE("a fitted process finds the input that matters, and the noise", "[nn]") {
  const Matrix x = random_matrix(60, 3);
  const Matrix y = (2 * x.col(1)).array().sin() + 0.05 * random_matrix(60, 1, 1).array();
  const Matrix gram = centred_gram(y);
  const Covariance covariance = fit_covariance(x, gram, 1, GENERATE(Kernel::smooth, Kernel::trend)).covariance;
  CHECK(covariance.lengths[0] > 5 * covariance.lengths[1]);
  CHECK(covariance.lengths[2] > 5 * covariance.lengths[1]);
  const GaussianProcess process(x, covariance);
  CHECK_THAT(std::sqrt(process.scale(gram) * covariance.noise), near(0.05, 0.015));
  CHECK_THAT((process(std::array{0.1, 0.4, -0.3}).weights * y).value(), near(std::sin(0.8), 0.06));
}
