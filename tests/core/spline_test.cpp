#include <shrom/core/spline.hpp>

#include "support/catch.hpp"

using namespace shrom;

TEST_CASE("a spline needs one row of values for each knot", "[core]") {
  const std::vector<double> knots{0, 1, 3};
  CHECK_THROWS_WITH(core::natural_spline(knots, Matrix::Zero(4, 2)), mentions("3 x 1 and 4 x 2"));
  CHECK_THROWS_WITH(core::monotone_spline(knots, Matrix::Zero(4, 2)), mentions("3 x 1 and 4 x 2"));
}

TEST_CASE("splines equal SciPy's CubicSpline and PchipInterpolator", "[core]") {
  const std::vector<double> knots{0, 1, 3, 4};
  const Matrix values{{0}, {2}, {3}, {1}};
  const core::Spline natural = core::natural_spline(knots, values);
  const core::Spline monotone = core::monotone_spline(knots, values);
  CHECK_THAT(natural(0.5)[0], near(1.046875, 1e-12));
  CHECK_THAT(natural(2)[0], near(3.25, 1e-12));
  CHECK_THAT(natural(3.5)[0], near(2.140625, 1e-12));
  CHECK_THAT(monotone(0.5)[0], near(1.2053571428571428, 1e-12));
  CHECK_THAT(monotone(2)[0], near(2.7142857142857144, 1e-12));
  CHECK_THAT(monotone(3.5)[0], near(2.354166666666667, 1e-12));
}
