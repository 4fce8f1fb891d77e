#include <shrom/eval/permanova.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

using namespace shrom;
using namespace shrom::eval;

namespace {

/// Anderson's F, from the distances between the rows alone.
double f_of_distances(const Matrix& data, const std::vector<Index>& groups) {
  const auto n = static_cast<double>(data.rows());
  const auto count = static_cast<double>(std::ranges::max(groups) + 1);
  double total = 0.0;
  double within = 0.0;
  for (Index i = 0; i < data.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      const double squared = (data.row(i) - data.row(j)).squaredNorm();
      total += squared / n;
      if (groups[i] == groups[j]) within += squared / static_cast<double>(std::ranges::count(groups, groups[i]));
    }
  }
  return (total - within) / (count - 1) / (within / (n - count));
}

/// What least squares on an indicator of each class in each list leaves, by Gram and Schmidt's method.
double unexplained_by(Matrix data, const std::vector<std::vector<Index>>& lists) {
  std::vector<Row> basis;
  for (const std::vector<Index>& classes : lists) {
    for (Index c = 0; c <= std::ranges::max(classes); ++c) {
      Row indicator(data.rows());
      for (Index i = 0; i < data.rows(); ++i) indicator[i] = classes[i] == c ? 1 : 0;
      for (const Row& earlier : basis) indicator -= indicator.dot(earlier) * earlier;
      if (indicator.norm() < 1e-9) continue;
      const Row& unit = basis.emplace_back(indicator.normalized());
      for (auto column : data.colwise()) column -= unit.dot(column.transpose()) * unit.transpose();
    }
  }
  return data.squaredNorm();
}

}  // namespace

TEST_CASE("the permutation test has Anderson's F, and the p of trying every order", "[eval]") {
  const std::vector<Index> groups{0, 0, 0, 1, 1, 2, 2, 2};
  const std::vector<Index> one_stratum(8);
  Matrix data = random_matrix(8, 3);
  data.topRows(3).array() += 0.8;
  const Permanova found = permanova(data, groups, one_stratum, {.permutations = 20'000});
  const double f = f_of_distances(data, groups);
  CHECK_THAT(found.f, near(f, 1e-10));
  CHECK_THAT(found.r_squared, near(2 * f / (2 * f + 5), 1e-10));

  std::vector<Index> order = groups;
  double reaching = 0.0;
  do {
    reaching += f_of_distances(data, order) >= f - 1e-9 ? 1 : 0;
  } while (std::next_permutation(order.begin(), order.end()));
  CHECK_THAT(found.p, near(reaching / 560, 0.012));
  CHECK_THAT(found.least_p, near(2.0 / 560, 1e-12));  // The two groups of three may swap names.
  CHECK(permanova(data, groups, one_stratum, {.permutations = 20'000}, {.threads = 1}).p == found.p);
}

TEST_CASE("with strata, F is that of least squares on strata and groups", "[eval]") {
  // Groups 3 and 4 share no stratum with the others.
  const std::vector<Index> groups{0, 0, 1, 0, 1, 1, 2, 2, 2, 1, 3, 4, 4, 3};
  const std::vector<Index> strata{0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3};
  const Matrix data = random_matrix(14, 4);
  const double before = unexplained_by(data, {strata});
  const double after = unexplained_by(data, {strata, groups});
  const Permanova found = permanova(data, groups, strata);
  CHECK(found.group_freedom == 3);
  CHECK(found.residual_freedom == 7);
  CHECK_THAT(found.f, near((before - after) / 3 / (after / 7), 1e-10));
  CHECK_THAT(found.r_squared, near(1 - after / before, 1e-10));
}

TEST_CASE("rows that do not vary, or groups without repeats, have no test", "[eval]") {
  const std::vector<Index> one_stratum(3);
  CHECK(std::isnan(permanova(Matrix::Constant(3, 2, 0.1), std::vector<Index>{0, 0, 1}, one_stratum).r_squared));
  CHECK(std::isnan(permanova(random_matrix(3, 2), std::vector<Index>{0, 1, 2}, one_stratum).p));
  CHECK_THROWS_WITH(permanova(random_matrix(4, 2), one_stratum, one_stratum), mentions("3 and 3 for 4"));
}

TEST_CASE("Holm's adjustment multiplies each p by the tests that are left, and keeps their order", "[eval]") {
  const std::vector<double> adjusted = holm_adjusted(std::vector<double>{0.04, NAN, 0.01, 0.03, 0.7});
  CHECK_THAT(adjusted[2], near(0.04, 1e-12));
  CHECK_THAT(adjusted[3], near(0.09, 1e-12));
  CHECK_THAT(adjusted[0], near(0.09, 1e-12));
  CHECK(adjusted[4] == 0.7);
  CHECK(std::isnan(adjusted[1]));
}
