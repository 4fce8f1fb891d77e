#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry/pixel_grid.hpp>
#include <shrom/geometry/revolution.hpp>
#include <shrom/geometry/smoothing.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;
using namespace shrom::geometry;

namespace {

Outline rectangle(double x, double y, double width, double height) {
  return {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
}

}  // namespace

TEST_CASE("the centroid is that of the area, however the points crowd", "[geometry]") {
  Shape shape(Outline{{0, 0}, {0.1, 0}, {0.2, 0}, {2, 0}, {2, 2}, {0, 2}});
  shape.add_body(Outline{{5, 0}, {5, 1}, {6, 1}, {6, 0}});
  CHECK(area(shape) == 5);
  CHECK((centroid(shape) - Point(1.9, 0.9)).norm() < 1e-12);
}

TEST_CASE("every way of writing a square is cleaned to the same corners", "[geometry]") {
  const Outline written = GENERATE(Outline{{0, 0}, {1, 0}, {1, 0}, {1, 1}, {0, 1}},               // A repeated point.
                                   Outline{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}},               // Closed.
                                   Outline{{1, 1}, {1, 0}, {0, 0}, {0, 1}},                       // Clockwise.
                                   Outline{{0, 0.5}, {0, 0}, {0.5, 0}, {1, 0}, {1, 1}, {0, 1}});  // Dense.
  CHECK(Cleaner()(Shape(written)).points == rectangle(0, 0, 1, 1));
}

TEST_CASE("a hole is never taken for a satellite", "[geometry]") {
  Shape shape(rectangle(5, 5, 10, 10));
  shape.add_body(rectangle(0, 0, 20, 20));
  shape.add_body(rectangle(30, 0, 2, 2));
  shape.add_body(Outline{{50, 50}, {51, 51}});
  Cleaner clean;
  CHECK(count_outlines(clean(shape)) == 2);
  CHECK(area(clean(shape)) == 304);
  CHECK(area(clean(shape, Holes::fill)) == 404);
}

TEST_CASE("contours without area are refused with the cause", "[geometry]") {
  CHECK_THROWS_WITH(Cleaner()(Shape(Outline{})), mentions("too few"));
  CHECK_THROWS_WITH(Cleaner()(Shape(Outline{{0, 0}, {1, 1}})), mentions("too few"));
  CHECK_THROWS_WITH(Cleaner()(Shape(Outline{{0, 0}, {1, 1}, {3, 3}})), mentions("enclose none"));
  CHECK_THROWS_WITH(Cleaner()(Shape(Outline{{0, 0}, {1, NAN}, {3, 0}})), mentions("point 1"));
}

TEST_CASE("IoU equals the closed forms for rectangles and discs", "[geometry]") {
  CHECK_THAT(iou(Shape(rectangle(0, 0, 2, 2)), Shape(rectangle(1, 1, 2, 2))), near(1.0 / 7, 2e-3));
  CHECK(iou(Shape(rectangle(0, 0, 1, 1)), Shape(rectangle(2, 0, 1, 1))) == 0);
  const double lens = 2 * std::numbers::pi / 3 - std::sqrt(3.0) / 2;
  CHECK_THAT(iou(Shape(ellipse(1, 1)), Shape(ellipse(1, 1, {1, 0}))), near(lens / (2 * std::numbers::pi - lens), 1e-3));
}

TEST_CASE("an ellipse revolves into a spheroid", "[geometry]") {
  const Shape shape(ellipse(3, 1, {5, 7}, 2000));
  CHECK_THAT(revolved_volume(shape, {1, 0}).amount, near(4 * std::numbers::pi, 1e-3));
  CHECK_THAT(revolved_volume(shape, {0, 1}).amount, near(12 * std::numbers::pi, 1e-2));
  // A cone's centre of mass lies at a quarter of its height, and its triangle's at a third.
  CHECK_THAT(revolved_volume(Shape(Outline{{0, 0}, {0, -1}, {4, 0}, {0, 1}}), {1, 0}).centre.x(), near(1.0, 1e-12));
  const std::vector<ShapeView> shapes{shape};
  CHECK_THAT(std::abs(long_direction(shapes).x()), near(1.0, 1e-9));
}

TEST_CASE("untangling leaves a simple outline of the same points", "[geometry]") {
  const Matrix scattered = random_matrix(40, 2, GENERATE(1, 2, 3));
  Outline outline(scattered.rowwise().begin(), scattered.rowwise().end());
  const Outline tangled = outline;
  CHECK_FALSE(is_simple(outline));
  Untangler().untangle(outline);
  CHECK(std::ranges::is_permutation(outline, tangled));
  Index crossings = 0;
  const auto side = [&](Index i, Index j) {
    return cross(outline[(i + 1) % 40] - outline[i], outline[j % 40] - outline[i]);
  };
  for (Index i = 0; i < 40; ++i) {
    for (Index j = 0; j < 40; ++j)
      crossings += side(i, j) * side(i, j + 1) < 0 && side(j, i) * side(j, i + 1) < 0 ? 1 : 0;
  }
  CHECK(crossings == 0);
}

TEST_CASE("a staircase shows its pixel in any units, and exact data shows none", "[geometry]") {
  const auto pixel_of = [](Outline outline, double grid, double unit) {
    for (Point& point : outline) point = ((point / grid).array().round() * grid + 0.37) * unit;
    return staircase_pixel(Cleaner()(Shape(outline)));
  };
  CHECK_THAT(pixel_of(ellipse(20, 12), 1, 1), near(1.0, 1e-9));
  CHECK_THAT(pixel_of(ellipse(20, 12), 1, 1e-6), near(1e-6, 1e-15));
  CHECK(pixel_of(ellipse(0.5, 0.05, {0, 0}, 80), 1e-4, 1) == 0);  // Like an airfoil, printed to four decimals.
  CHECK(pixel_of(rectangle(0, 0, 30, 20), 1, 1) == 0);
  const Outline cross{{1, 1},   {1, 4},   {-1, 4}, {-1, 1}, {-4, 1}, {-4, -1},
                      {-1, -1}, {-1, -4}, {1, -4}, {1, -1}, {4, -1}, {4, 1}};
  CHECK(pixel_of(cross, 1, 1) == 0);
  Outline comb{{21, -1}, {0, -1}};
  for (int x = 0; x <= 20; x += 2) comb.insert(comb.end(), {{x, 0}, {x, 4}, {x + 1, 4}, {x + 1, 0}});
  CHECK(pixel_of(comb, 1, 1) == 0);
}

TEST_CASE("smoothing shrinks a circle as a Gaussian does", "[geometry]") {
  Smoother smooth;
  for (const Point& point : smooth(Shape(ellipse(10, 10, {0, 0}, 2000)), 1.5).points) {
    REQUIRE_THAT(point.norm(), near(10 * std::exp(-0.15 * 0.15 / 2), 1e-3));
  }
}

TEST_CASE("a hole counts against area, centroid, volume and IoU, whichever way it runs", "[geometry]") {
  Outline hole = ellipse(0.5, 0.5, {0.2, 0}, 2000);
  if (GENERATE(false, true)) std::ranges::reverse(hole);
  const Shape disc(ellipse(1, 1, {0, 0}, 2000));
  Shape ring(hole);
  ring.add_bodies(disc);
  CHECK_THAT(area(ring), near(0.75 * std::numbers::pi, 1e-4));
  CHECK_THAT(centroid(ring).x(), near(-0.2 * 0.25 / 0.75, 1e-6));
  CHECK_THAT(revolved_volume(ring, {1, 0}).amount, near(4 * std::numbers::pi / 3 * (1 - 0.125), 1e-4));
  CHECK_THAT(iou(ring, disc), near(0.75, 2e-3));
  CHECK(fill_holes(ring).points == disc.points);
}
