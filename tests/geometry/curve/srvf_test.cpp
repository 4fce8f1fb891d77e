#include <shrom/geometry/assembly.hpp>
#include <shrom/geometry/fourier.hpp>
#include <shrom/geometry/srvf.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;
using namespace shrom::geometry;

TEST_CASE("a square's SRVF is half its unit tangent", "[geometry]") {
  std::vector<double> q(8);
  CHECK(to_srvf<double>(Outline{{0, 0}, {4, 0}, {4, 4}, {0, 4}}, q) == 16);
  CHECK(q == std::vector<double>{0.5, 0, 0, 0.5, -0.5, 0, 0, -0.5});
}

TEST_CASE("outline to SRVF to outline is exact to rounding", "[geometry]") {
  const Outline outline = blob(0.7, -0.4);
  std::vector<double> q(2 * outline.size());
  const double length = to_srvf<double>(outline, q);
  Outline back;
  srvf_steps<double>(q, back);
  CHECK(integrate_closed(back).norm() < 1e-15);
  for (std::size_t i = 0; i < outline.size(); ++i) REQUIRE((outline[0] + length * back[i] - outline[i]).norm() < 1e-13);
}

TEST_CASE("the midpoint of a circle and a thin L is open, and closing it reports the gap", "[geometry]") {
  Outline thin;
  resample(Outline{{0, 0}, {10, 0}, {10, 1}, {1, 1}, {1, 10}, {0, 10}}, 200, thin);
  Row a(400);
  Row b(400);
  to_srvf(thin, row_span(a, 0));
  to_srvf(ellipse(1, 1), row_span(b, 0));
  const Row middle = (a + b).normalized();
  Outline steps;
  srvf_steps(row_span(middle, 0), steps);
  Point gap = Point::Zero();
  for (const Point& step : steps) gap += step;
  Outline points = steps;
  CHECK(gap.norm() > 0.01);
  CHECK_THAT(integrate_closed(points).norm(), near(gap.norm(), 1e-12));
  CHECK((points.back() + steps.back() - gap / 200 - points.front()).norm() < 1e-14);
}

TEST_CASE("the geodesic distance resolves tiny angles", "[geometry]") {
  const std::vector<double> q{0.6, 0.8, 0};
  CHECK(geodesic(q, q) == 0);
  CHECK_THAT(geodesic(q, std::vector{0.6, 0.8, 1e-9}), near(1e-9, 1e-15));
  CHECK_THAT(geodesic(q, std::vector{0.0, 0.0, 1.0}), near(std::numbers::pi / 2, 1e-15));
}

TEST_CASE("a square's Fourier coefficients have their closed form", "[geometry]") {
  // With corners on the axes, only harmonics 1, -3, 5, -7, ... occur, each 8 / (pi k)^2.
  Assembler assembler;
  std::vector<Complex> series(21);
  fourier_series(assembler.continuous(Shape(Outline{{3, 0}, {2, 1}, {1, 0}, {2, -1}})), series);
  for (int k = -10; k <= 10; ++k) {
    const double expected = k == 0 ? 2 : (k + 11) % 4 == 0 ? 8 / std::pow(std::numbers::pi * k, 2) : 0;
    CHECK(std::abs(series[k + 10] - expected) < 1e-14);
  }
  Outline back;
  fourier_outline(series, 8, back);
  CHECK((back[1] - Point(2.5, 0.5)).norm() < 0.01);
}
