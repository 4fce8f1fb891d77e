#include <shrom/geometry/completion.hpp>
#include <shrom/geometry/facets.hpp>
#include <shrom/geometry/symmetry.hpp>

#include "support/catch.hpp"
#include "support/profiles.hpp"

namespace domain_test {

using namespace shrom;
using namespace shrom::geometry;

constexpr double pi = std::numbers::pi;

struct Interface {
  std::string name;
  std::string lines;
  std::vector<Outline> curves;
  Index contours;
  double area;
};

Outline straight(const Point& from, const Point& to) {
  Outline points;
  for (int k = 0; k <= 40; ++k) points.emplace_back(from + k / 40.0 * (to - from));
  return points;
}

std::vector<Interface> interfaces() {
  const double cap = pi / 3 - std::sqrt(3) / 4;  // Of 60 degrees.
  return {
      {"below the axis", "axis=y=0", {arc_of({2, 0}, 1, 180, 360)}, 1, pi},
      {"left of an upright axis", "axis=x=1.5", {arc_of({1.5, 3}, 1, 90, 270)}, 1, pi},
      {"beside a slanted axis", "axis=0:0:1:1", {arc_of({0, 0}, 1, 45, 225)}, 1, pi},
      {"a quarter", "axis=y=0 mirror=x=0", {arc_of({0, 0}, 1, 180, 270)}, 1, pi},
      {"away from the mirror", "axis=y=0 mirror=x=0", {arc_of({3, 0}, 1, 0, 180)}, 2, 2 * pi},
      {"a planar cap", "wall=y=7", {arc_of({0, 6.5}, 1, 30, 150)}, 1, cap},
      {"a hanging drop", "axis=y=0 wall=x=5", {arc_of({4.5, 0}, 1, 60, 180)}, 1, pi - cap},
      {"in a corner", "wall=x=1 wall=y=2", {arc_of({1, 2}, 1, 0, 90)}, 1, pi / 4},
      {"a column", "axis=y=0 wall=x=1 wall=x=3", {straight({1, 0.5}, {3, 0.5})}, 1, 2},
      {"a planar bridge", "wall=x=1 wall=x=3", {straight({1, 1}, {3, 1}), straight({1, 2}, {3, 2})}, 1, 2},
      {"a pool", "axis=y=0 wall=x=0 wall=y=2", {straight({1, 0}, {1, 2})}, 1, 4},
      {"a ring", "axis=y=0", {arc_of({0, 2}, 1, 0, 360, 240)}, 2, 2 * pi},
      {"a bubble", "axis=y=0", {arc_of({0, 0}, 2, 0, 180, 240), arc_of({0, 0}, 1, 0, 180)}, 2, 3 * pi},
  };
}

TEST_CASE("facets and lines of points are closed along their domain, and made whole", "[domain]") {
  const Interface given = GENERATE(from_range(interfaces()));
  INFO(given.name);
  const Domain domain = domain_of(given.lines);
  const ChainedFacets chained = chain_facets(facets_of(given.curves), domain);
  CHECK(chained.open.empty());

  Shape lines;
  for (const Outline& curve : given.curves) lines.add_body(curve);
  Shapes completed;
  completed.add(lines);
  complete(completed, domain);
  for (const ShapeView whole : {ShapeView(chained.shape), completed[0]}) {
    CHECK(whole.bodies() == given.contours);
    CHECK_THAT(area(whole) / given.area, near(1, 1e-3));
    if (domain.axis) CHECK(asymmetry(whole, *domain.axis) < 2e-3);
  }
}

TEST_CASE("a line of points from a wall to the axis is open, however long its first step", "[domain]") {
  Outline jet = arc_of({4, 0}, 1, 90, 0);
  jet.insert(jet.begin(), Point(0, 1));
  Shapes shapes;
  shapes.add(Shape(jet));
  complete(shapes, domain_of("axis=y=0 wall=x=0"));
  CHECK_THAT(area(shapes[0]), near(8 + pi / 2, 1e-3));
}

TEST_CASE("facets that double along a cell's edge join all the same", "[domain]") {
  Outline ends = facets_of({straight({0, 1}, {4, 1}), straight({4, 1}, {4, 0})});
  core::Random random(0, "doubles");
  for (Point& end : ends) end.x() += 0.002 * random.normal();
  for (int k = 5; k < 30; k += 3) ends.insert(ends.end(), {Point(0.1 * k + 0.01, 1.004), Point(0.1 * k + 0.07, 1.001)});
  const ChainedFacets chained = chain_facets(ends, domain_of("axis=y=0 wall=x=0"));
  CHECK(chained.open.empty());
  CHECK(chained.shape.bodies() == 1);
  CHECK_THAT(area(chained.shape), near(8, 0.02));
  CHECK_THAT(perimeter(chained.shape), near(12, 0.1));
}

TEST_CASE("a cap that meets y = 0 aslant is no half profile, and two parallel mirrors are refused", "[domain]") {
  CHECK_THROWS_WITH(chain_facets(facets_of({arc_of({0, -0.5}, 1, 30, 150)})).check_closed(), mentions("option `wall`"));
  Shapes shapes;
  shapes.add(Shape(ellipse(1, 1, {2, 2})));
  CHECK_THROWS_WITH(complete(shapes, domain_of("mirror=x=0 mirror=x=4")), mentions("right angles"));
  CHECK_THROWS_WITH(parse_line("z=0"), mentions("no line"));
}

}  // namespace domain_test
