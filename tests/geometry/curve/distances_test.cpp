#include <shrom/geometry/distances.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;
using namespace shrom::geometry;

TEST_CASE("concentric circles are the difference of their radii apart", "[geometry]") {
  const OutlineDistances d = outline_distances(Shape(ellipse(1, 1, {0, 0}, 500)), Shape(ellipse(3, 3, {0, 0}, 777)));
  CHECK_THAT(d.hausdorff, near(2, 1e-4));
  CHECK_THAT(d.chamfer, near(2, 1e-4));
}

TEST_CASE("outline distances do not depend on how densely a polygon is sampled", "[geometry]") {
  const Outline square{{0, 0}, {2, 0}, {2, 2}, {0, 2}};
  Outline dense;
  resample(square, 400, dense);
  CHECK(outline_distances(Shape(square), Shape(dense)).hausdorff < 1e-9);
  // The inner square is 1 from the outer all round, and each outer side has two stretches of sqrt(1 + t^2).
  const Shape outer(Outline{{-1, -1}, {3, -1}, {3, 3}, {-1, 3}});
  const double corner = (std::sqrt(2.0) + std::asinh(1.0)) / 2;
  for (const Outline& inner : {square, dense}) {
    CHECK_THAT(outline_distances(Shape(inner), outer).hausdorff, near(std::sqrt(2.0), 1e-9));
    CHECK_THAT(outline_distances(outer, Shape(inner)).chamfer, near((1 + (1 + corner) / 2) / 2, 1e-4));
  }
}

TEST_CASE("the farthest point may lie inside an edge, between two bodies", "[geometry]") {
  Shape ends(Outline{{0, 0}, {1, 0}, {1, 1}, {0, 1}});
  ends.add_body(Outline{{8.3, 0}, {10, 0}, {10, 1}, {8.3, 1}});
  const Shape bar(Outline{{0, 0}, {10, 0}, {10, 1}, {0, 1}});
  CHECK_THAT(outline_distances(ends, bar).hausdorff, near(3.65, 1e-3));
  CHECK(std::isnan(outline_distances(ends, Shape()).chamfer));
  CHECK_THAT(solidity(ends), near(0.27, 1e-12));
}

TEST_CASE("solidity is 1 for a convex body, and 6/7 for an L of three squares", "[geometry]") {
  CHECK_THAT(solidity(Shape(ellipse(3, 1))), near(1, 1e-12));
  CHECK_THAT(solidity(Shape(Outline{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}})), near(6.0 / 7, 1e-12));
}
