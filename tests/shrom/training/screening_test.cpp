#include <shrom/screening.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;

namespace {

/// Forty round drops, and then one frame with each defect.
Shapes drops_with_defects(double unit) {
  using geometry::Outline;
  Shapes shapes;
  for (int i = 0; i < 40; ++i) shapes.add(Shape(ellipse(10 + 0.1 * i, 10, {50, 50})));
  Outline tailed = ellipse(10, 10, {50, 50});
  tailed.insert(tailed.begin(), {tailed[0], {70, 51}, {80, 50}, {70, 51}});
  shapes.add(Shape(tailed));
  shapes.add(Shape(ellipse(1, 1, {50, 50})));
  Shape both(ellipse(1, 1, {50, 50}));
  both.add_body(ellipse(1, 1, {60, 50}));
  shapes.add(both);
  shapes.add(Shape(Outline{{0, 40}, {15, 45}, {15, 55}, {0, 60}}));
  shapes.add(Shape(ellipse(40, 0.2, {50, 50})));
  for (geometry::Point& point : shapes.points) point *= unit;
  shapes.frame_bounds = {{0, 0}, {100 * unit, 100 * unit}};
  return shapes;
}

}  // namespace

TEST_CASE("strict screening names each of the five defects, in any units", "[screening]") {
  std::vector<Verdict> expected(40, Verdict::kept);
  expected.insert(expected.end(), {Verdict::branched_tail, Verdict::area_too_small, Verdict::all_components_defective,
                                   Verdict::frame_edge_crop, Verdict::bare_filament});
  CHECK(screen(drops_with_defects(GENERATE(1.0, 1e-6)), {Strictness::strict}).verdicts == expected);
}

TEST_CASE("default screening keeps thin, spiky, tiny and huge shapes, and rejects what has no area", "[screening]") {
  Shapes shapes = blobs(50);
  shapes.add(Shape(ellipse(1, 0.002)));
  shapes.add(Shape(polar([](double t) { return 0.1 + std::pow(std::cos(5 * t), 20); })));
  shapes.add(Shape(ellipse(1e-6, 1e-6)));
  shapes.add(Shape(ellipse(1e4, 1e4)));
  shapes.add(Shape(geometry::Outline{{0, 0}, {1, 1}}));
  const Screening screening = screen(shapes);
  CHECK(screening.kept() == core::iota(54));
  CHECK(screening.verdicts.back() == Verdict::all_components_defective);
}

TEST_CASE("the fixed percentile cuts clean clusters, and the adaptive threshold only the outlier", "[screening]") {
  Shapes shapes = blobs(1000);
  const Index cut = screen(shapes, {.outliers = Outliers::percentile, .clusters = 2}).count(Verdict::outlier);
  CHECK((cut >= 10 && cut <= 12));
  shapes.add(Shape(polar([](double t) { return 1 + 0.6 * std::cos(9 * t); })));
  CHECK(screen(shapes, {.outliers = Outliers::adaptive, .clusters = 2}).kept() == core::iota(1000));
}
