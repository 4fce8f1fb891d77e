#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/separation.hpp>

#include "support/catch.hpp"
#include "support/films.hpp"
#include "support/samples.hpp"

TEST_CASE("overlapping discs are pushed until they touch, and a hole shrinks into its body", "[geometry]") {
  using namespace shrom::geometry;
  const auto hole = [](Outline outline) {
    std::ranges::reverse(outline);
    return outline;
  };
  Shape shape = shape_of(
      {ellipse(1, 1, {2.5, 0}), ellipse(2, 2), hole(ellipse(1, 1, {-1.5, 0})), hole(ellipse(0.3, 0.3, {9, 9}))});
  Separator()(shape);
  REQUIRE(shape.bodies() == 3);
  CHECK_THAT(centroid(Shape(shape.body(0))).x(), near(3.0, 1e-3));
  CHECK(std::ranges::equal(shape.body(1), ellipse(2, 2)));
  CHECK_THAT(signed_area(shape.body(2)), near(-std::numbers::pi / 4, 2e-3));
}

TEST_CASE("however bodies are heaped, none overlaps another afterwards", "[geometry]") {
  using namespace shrom::geometry;
  shrom::core::Random random(GENERATE(1, 2, 3, 4, 5), "heap");
  Shape heap;
  for (int b = 0; b < 8; ++b) {
    heap.add_body(ellipse(random.uniform(0.1, 2), random.uniform(0.1, 2), {random.normal(), random.normal()}, 40));
  }
  Separator()(heap);
  REQUIRE(heap.bodies() == 8);
  for (shrom::Index b = 0; b < 8; ++b) {
    for (const Point& point : heap.body(b)) {
      for (shrom::Index other = 0; other < 8; ++other) REQUIRE((other == b || !contains(heap.body(other), point)));
    }
  }
}
