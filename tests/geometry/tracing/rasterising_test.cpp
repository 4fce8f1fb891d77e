#include <shrom/geometry/rasterising.hpp>
#include <shrom/geometry/walls.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

namespace rasterising_test {

using namespace shrom;
using namespace shrom::geometry;

constexpr double ghost = 77.0;

/// A grid with two ghost cells after each row.
struct HostGrid {
  Matrix values;
  CellGrid grid;

  HostGrid(Index nx, Index ny, const Point& origin, const Point& spacing)
      : values(Matrix::Constant(ny, nx + 2, ghost)), grid{values.data(), nx, ny, nx + 2, origin, spacing} {}

  [[nodiscard]] bool keeps_ghosts() const { return (values.rightCols(2).array() == ghost).all(); }

  /// The largest difference from truth(centre of a cell).
  template <class Truth>
  [[nodiscard]] double error(const Truth& truth) const {
    Matrix expected(grid.ny, grid.nx);
    for (Index j = 0; j < grid.ny; ++j) {
      for (Index i = 0; i < grid.nx; ++i) expected(j, i) = truth(grid.centre(i, j));
    }
    return (values.leftCols(grid.nx) - expected).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
  }
};

/// Of oblong cells, running either way, and cutting the shape of jagged_shape anywhere.
HostGrid random_grid(core::Random& random) {
  const Index nx = 1 + random.below(60);
  const Index ny = 1 + random.below(60);
  Point spacing;
  Point middle;
  for (const int k : {0, 1}) {
    spacing[k] = random.uniform(0.03, 0.3);
    if (random.below(2) == 0) spacing[k] = -spacing[k];
    middle[k] = random.uniform(-1.5, 1.5);
  }
  return {nx, ny, middle - spacing.cwiseProduct(Point(nx, ny)) / 2, spacing};
}

/// A jagged body, a hole in it and an island in the hole, as they should run.
Shape jagged_shape(core::Random& random) {
  Shape shape;
  for (const double radius : {2.0, 0.9, 0.3}) {
    shape.add_body(polar([&](double) { return radius * random.uniform(0.6, 1.0); }, {0, 0}, 12 + random.below(40)));
  }
  std::ranges::reverse(shape.body(1));
  return shape;
}

Shape turned_at_random(Shape shape, core::Random& random) {
  for (Index c = 0; c < shape.bodies(); ++c) {
    if (random.below(2) == 0) std::ranges::reverse(shape.body(c));
  }
  return shape;
}

Outline corners_of(const Point& low, const Point& high) {
  return {low, {high.x(), low.y()}, high, {low.x(), high.y()}};
}

/// The part of a shape in a convex, anticlockwise polygon.
Shape clipped_to(Shape shape, const Outline& cell) {
  for (std::size_t k = 0; k < cell.size(); ++k) {
    shape = clip(shape, {cell[k], (cell[(k + 1) % cell.size()] - cell[k]).normalized()});
  }
  return shape;
}

/// The integral of the distance from the axis over the shape.
double radial_moment(ShapeView shape, const Axis& axis) {
  double sum = 0.0;
  for (const Line& side : {axis, Line{axis.origin, -axis.direction}}) {
    const AreaMoments half = area_moments(clip(shape, side));
    sum += half.area * side.height(half.centre);
  }
  return sum;
}

double brute_level_set(ShapeView shape, const Point& point) {
  double least = HUGE_VAL;
  bool inside = false;
  for (Index c = 0; c < shape.bodies(); ++c) {
    const OutlineView contour = shape.body(c);
    inside = inside != contains(contour, point);
    for (std::size_t i = 0; i < contour.size(); ++i) {
      const Point step = contour[(i + 1) % contour.size()] - contour[i];
      const double part = std::clamp((point - contour[i]).dot(step) / step.squaredNorm(), 0.0, 1.0);
      least = std::min(least, (contour[i] + part * step - point).norm());
    }
  }
  return inside ? -least : least;
}

TEST_CASE("fractions of area and of volume are those found by clipping the shape to each cell", "[rasterising]") {
  core::Random random(GENERATE(range(0, 24)), "fractions");
  const Shape shape = jagged_shape(random);
  HostGrid host = random_grid(random);
  const Point half = host.grid.spacing.cwiseAbs() / 2;
  const auto cell_at = [&](const Point& centre) { return corners_of(centre - half, centre + half); };
  Rasteriser rasteriser;

  rasteriser.fill_fractions(turned_at_random(shape, random), host.grid);
  CHECK(host.error([&](const Point& centre) {
    return area_moments(clipped_to(shape, cell_at(centre))).area / signed_area(cell_at(centre));
  }) < 1e-11);

  for (const Point& direction : {Point(1, 0), Point(0, -1)}) {
    const Axis axis{Point::Constant(random.uniform(-1, 1)), direction};
    rasteriser.fill_revolved_fractions(turned_at_random(shape, random), axis, host.grid);
    CHECK(host.error([&](const Point& centre) {
      return radial_moment(clipped_to(shape, cell_at(centre)), axis) / radial_moment(Shape(cell_at(centre)), axis);
    }) < 1e-11);
  }
  CHECK(host.keeps_ghosts());
}

TEST_CASE("a half domain holds just the volume of a cone, and its full cells are just 1", "[rasterising]") {
  const Shape cone(Outline{{0.1, -1.3}, {3.1, 0}, {0.1, 1.3}});
  Matrix fractions(16, 32);
  const CellGrid grid = CellGrid::filling({{0, 0}, {4, 2}}, 32, 16, fractions.data());
  Rasteriser().fill_revolved_fractions(cone, {{0, 0}, {1, 0}}, grid);

  double volume = 0.0;
  for (Index j = 0; j < grid.ny; ++j) {
    volume += fractions.row(j).sum() * 2 * std::numbers::pi * grid.centre(0, j).y() * grid.spacing.prod();
  }
  CHECK_THAT(volume, near(std::numbers::pi * 1.3 * 1.3, 1e-13));
  CHECK((fractions.block(0, 1, 4, 8).array() == 1.0).all());
  CHECK((fractions.rightCols(7).array() == 0.0).all());
}

TEST_CASE("edges along the borders of cells, and a shape all round the grid, are filled exactly", "[rasterising]") {
  Matrix fractions(3, 4);
  const CellGrid grid = CellGrid::filling({{0, 0}, {4, 3}}, 4, 3, fractions.data());
  Rasteriser().fill_fractions(Shape(corners_of({0, 1}, {2.5, 3})), grid);
  CHECK(fractions == Matrix{{0, 0, 0, 0}, {1, 1, 0.5, 0}, {1, 1, 0.5, 0}});
  Rasteriser().fill_fractions(Shape(corners_of({-1e30, -1e30}, {1e30, 1e30})), grid);
  CHECK(fractions == Matrix::Ones(3, 4));
}

TEST_CASE("a level set is the distance to the nearest edge in every cell, and negative inside", "[rasterising]") {
  core::Random random(GENERATE(range(0, 24)), "level sets");
  Shape shape = jagged_shape(random);
  shape.add_body(ellipse(1.0, 0.7, {4, 1}, 300));
  HostGrid host = random_grid(random);
  Rasteriser().fill_level_set(turned_at_random(shape, random), {}, host.grid);

  CHECK(host.error([&](const Point& centre) { return brute_level_set(shape, centre); }) < 1e-13);
  CHECK(host.keeps_ghosts());
}

TEST_CASE("a drop in the corner of two walls has the level set of the whole circle", "[rasterising]") {
  const std::array walls{Line{{0, 0}, {1, 0}}, Line{{0, 0}, {0, -1}}};
  const Shape circle(ellipse(1, 1));
  const Shape quarter = clip(clip(circle, walls[0]), walls[1]);
  const double first_centre = GENERATE(-1.5, -1.4375);  // On the walls, and beside them.
  HostGrid host(25, 25, Point::Constant(first_centre), Point::Constant(0.125));
  Rasteriser().fill_level_set(quarter, walls, host.grid);

  CHECK(host.error([&](const Point& centre) { return brute_level_set(circle, centre); }) < 1e-13);
}

TEST_CASE("an empty frame is a diagonal away, and a grid that will not do is left alone", "[rasterising]") {
  HostGrid host(3, 4, {0, 0}, {1, 1});
  Rasteriser rasteriser;
  rasteriser.fill_level_set(Shape(), {}, host.grid);
  CHECK(host.error([](const Point&) { return 5.0; }) == 0.0);

  const Shape drop(ellipse(1, 1));
  CHECK_THROWS_WITH(rasteriser.fill_fractions(Shape(Outline{{0, 0}, {1, 0}, {0, NAN}}), host.grid), mentions("finite"));
  CHECK_THROWS_WITH(rasteriser.fill_revolved_fractions(drop, {{0, 0}, {0.6, 0.8}}, host.grid), mentions("parallel"));
  host.grid.spacing.y() = 0.0;
  CHECK_THROWS_WITH(rasteriser.fill_fractions(drop, host.grid), mentions("dx and dy"));
  CHECK(host.error([](const Point&) { return 5.0; }) == 0.0);
}

}  // namespace rasterising_test
