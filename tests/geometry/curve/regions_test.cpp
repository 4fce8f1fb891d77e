#include <shrom/geometry/distance_field.hpp>
#include <shrom/geometry/level_set.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/walls.hpp>

#include "support/catch.hpp"
#include "support/films.hpp"

using namespace shrom;
using namespace shrom::geometry;

namespace {

Shape ring_about(const Point& centre, double outer, double inner) {
  Outline hole = disc(centre, inner);
  std::ranges::reverse(hole);
  return shape_of({disc(centre, outer), hole});
}

}  // namespace

TEST_CASE("the distances of a ring are those of its circles, and their zero level is the ring", "[regions]") {
  const Point centre(1.3, -0.6);
  const Grid grid = Grid::covering({{-45, -45}, {45, 45}}, 1.0);
  const MatrixF field = signed_distances(ring_about(centre, 35, 20), grid);
  for (Index y = 0; y < grid.rows; ++y) {
    for (Index x = 0; x < grid.columns; ++x) {
      const double radius = (grid.from_nodes(Point(x, y)) - centre).norm();
      const double truth = std::min(35 - radius, radius - 20);
      const bool is_near_a_ridge = radius < 6 || truth > 3.5;
      REQUIRE_THAT(field(y, x), near(truth, std::abs(truth) < 3.9 ? 0.03 : is_near_a_ridge ? 2.5 : 0.5));
    }
  }
  const Shape traced = trace_level(field, 0, Holes::keep);
  CHECK(traced.bodies() == 2);
  CHECK_THAT(area_moments(traced).area / (std::numbers::pi * (35 * 35 - 20 * 20)), near(1, 0.002));
}

TEST_CASE("a contour in a hole is a body again", "[regions]") {
  const std::vector<BodyContours> bodies =
      find_bodies(shape_of({disc({0, 0}, 1), disc({0, 0}, 3), disc({9, 0}, 1), disc({0, 0}, 2)}));
  REQUIRE(bodies.size() == 3);
  CHECK(bodies[0].holes.empty());
  CHECK(bodies[1].holes == std::vector<Index>{3});
}

TEST_CASE("a rectangle has the moments of the textbook", "[regions]") {
  const AreaMoments moments = area_moments(Shape(Outline{{1e6, 0}, {1e6 + 6, 0}, {1e6 + 6, 2}, {1e6, 2}}));
  CHECK(moments.area == 12);
  CHECK((moments.centre - Point(1e6 + 3, 1)).norm() < 1e-9);
  CHECK_THAT(moments.covariance(0, 0), near(3, 1e-9));
  CHECK_THAT(moments.covariance(1, 1), near(1.0 / 3, 1e-9));
}

TEST_CASE("a wall cuts a ring into an arch, and an arch into two feet", "[regions]") {
  const Shape arch = clip(ring_about({0, 0}, 2, 1), {{0, 1e-9}, {1, 0}});
  CHECK(arch.bodies() == 1);
  CHECK_THAT(area_moments(arch).area, near(1.5 * std::numbers::pi, 0.01));
  CHECK_THAT(wetting(arch, {{0, 0}, {1, 0}}, 1e-6).length, near(2, 1e-6));
  CHECK(clip(arch, {{0, 0.5}, {-1, 0}}).bodies() == 2);
  CHECK_THAT(area_moments(extend_through(arch, {{0, 0}, {1, 0}}, 1e-6, 3)).area - area_moments(arch).area,
             near(6, 1e-6));
}
