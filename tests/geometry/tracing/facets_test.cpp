#include <shrom/geometry/facets.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;
using namespace shrom::geometry;

namespace {

/// Appends an arc as facets whose ends nearly meet, in a scrambled order and direction.
void add_arc_facets(const Point& centre, double radius, double turns, int count, Outline& ends) {
  core::Random random(count, "facets");
  const auto end = [&](int i) {
    const double angle = 2 * std::numbers::pi * turns * i / count;
    const double jitter = 0.3 * radius * turns / count * random.normal();
    return Point(centre + (radius + jitter) * Point(std::cos(angle), std::sin(angle)));
  };
  for (int k = 0; k < count; ++k) {
    const int i = k * 7919 % count;
    ends.insert(ends.end(), {end(i + k % 2), end(i + 1 - k % 2)});
  }
}

}  // namespace

TEST_CASE("facets close into bodies, despite gaps, copies, slivers and a coarser mesh", "[facets]") {
  Outline ends{{9, 9}, {9, 9.01}};
  add_arc_facets({0, 0}, 1, 1, 300, ends);
  add_arc_facets({5, 0}, 2, 1, 100, ends);
  ends.insert(ends.end(), {Point(ends[11]), Point(ends[10])});
  const ChainedFacets facets = chain_facets(ends);
  REQUIRE(facets.shape.bodies() == 2);
  CHECK_THAT(area(facets.shape), near(5 * std::numbers::pi, 0.05));
  CHECK(facets.open.empty());
  CHECK_FALSE(facets.axis);
}

TEST_CASE("half profiles are mirrored about either axis, each by itself", "[facets]") {
  Outline ends;
  add_arc_facets({0, 0}, 1, 0.5, 150, ends);
  add_arc_facets({1.51, 0}, 0.5, 0.5, 75, ends);  // Less than a facet away.
  const bool upright = GENERATE(false, true);
  for (Point& end : ends) end = upright ? Point(-end.y(), end.x()) : end;
  const ChainedFacets facets = chain_facets(ends);
  CHECK(facets.shape.bodies() == 2);
  CHECK_THAT(area(facets.shape), near(1.25 * std::numbers::pi, 0.01));
  CHECK(facets.axis.value_or(Axis{{0, 0}, {0, 0}}).direction == (upright ? Point(0, 1) : Point(1, 0)));
}

TEST_CASE("a surface that leaves the axis and never returns is open", "[facets]") {
  Outline ends;
  add_arc_facets({0, 0}, 1, 0.4, 100, ends);
  const ChainedFacets facets = chain_facets(ends);
  CHECK(facets.shape.bodies() == 0);
  REQUIRE(facets.open.size() == 1);
  CHECK(facets.open[0].size() == 101);
}
