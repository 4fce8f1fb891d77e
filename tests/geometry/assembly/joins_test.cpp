#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/joins.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;
using namespace shrom::geometry;

namespace {

/// Ellipses of 3 to 40 points, scattered over the cells of a grid so that none touch.
Shape scattered_bodies(Index count, std::uint64_t seed) {
  core::Random random(seed, "bodies");
  Shape shape;
  for (const Index cell : random.sample(100, count)) {
    const Index row = cell / 10;
    const Point centre(3.0 * (cell % 10) + random.uniform(), 3.0 * row + random.uniform());
    const Point radii(random.uniform(0.1, 1), random.uniform(0.1, 1));
    const Index points = 3 + random.below(38);
    for (Index i = 0; i < points; ++i) {
      const double t = 2 * std::numbers::pi * (i + 0.3) / points;
      shape.points.emplace_back(centre + radii.cwiseProduct(Point(std::cos(t), std::sin(t))));
    }
    shape.end_body();
  }
  return shape;
}

double corners_to_edges(OutlineView a, OutlineView b) {
  double least = HUGE_VAL;
  for (const Point& corner : a) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      const Point edge = b[(j + 1) % b.size()] - b[j];
      const double part = std::clamp((corner - b[j]).dot(edge) / edge.squaredNorm(), 0.0, 1.0);
      least = std::min(least, (b[j] + part * edge - corner).norm());
    }
  }
  return least;
}

}  // namespace

TEST_CASE("the bodies' spanning tree is that of Prim's algorithm over all pairs of edges", "[geometry]") {
  Joiner joiner;
  for (const Index count : {2, 3, 5, 17, 40}) {
    const Shape shape = scattered_bodies(count, count);
    const std::span<const Join> tree = joiner.spanning_tree(shape);
    REQUIRE(std::ssize(tree) == count - 1);

    std::vector<double> nearest(count, HUGE_VAL);
    std::vector<bool> joined(count);
    for (Index newest = 0; const Join& join : tree) {
      joined[newest] = true;
      for (Index b = 0; b < count; ++b) {
        const OutlineView x = shape.body(newest);
        const OutlineView y = shape.body(b);
        nearest[b] = joined[b] ? HUGE_VAL : std::min({nearest[b], corners_to_edges(x, y), corners_to_edges(y, x)});
      }
      newest = std::ranges::min_element(nearest) - nearest.begin();
      REQUIRE(join.child == newest);
      CHECK(joined[join.parent]);
      const Point link =
          point_at(shape.body(join.parent), join.on_parent) - point_at(shape.body(newest), join.on_child);
      CHECK_THAT(link.norm(), near(nearest[newest], 1e-12));
      CHECK_THAT(join.length, near(nearest[newest], 1e-12));
    }
  }
}

TEST_CASE("among many bodies, cleaning finds every hole and every copy", "[geometry]") {
  const Shape solid = scattered_bodies(60, 1);
  Shape spoiled = solid;
  for (Index b = 0; b < solid.bodies(); ++b) {
    Shape extra(solid.body(b));
    const Point centre = centroid(extra);
    for (Point& point : extra.points) point = b % 2 == 0 ? point : Point((point + centre) / 2);
    spoiled.add_body(extra.body(0));
  }
  Cleaner clean;
  const Shape& cleaned = clean(spoiled, Holes::fill);
  CHECK(cleaned.bodies() == 60);
  CHECK_THAT(area(cleaned), near(area(solid), 1e-9));
  CHECK(clean(spoiled).bodies() == 90);
}
