#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry_workspace.hpp>
#include <shrom/representation.hpp>

#include "support/catch.hpp"
#include "support/films.hpp"
#include "support/samples.hpp"

using namespace shrom;
using geometry::Outline;
using geometry::Point;

namespace {

RowF features_of(const Representation& representation, const Shape& shape, Pose* pose = nullptr) {
  GeometryWorkspace workspace;
  RowF features(representation.width());
  const Pose found = representation.to_features(shape, row_span(features, 0), workspace);
  if (pose != nullptr) *pose = found;
  return features;
}

Shape round_trip(const Representation& representation, const Shape& shape) {
  GeometryWorkspace workspace;
  Pose pose;
  const RowF features = features_of(representation, shape, &pose);
  return representation.to_shape(row_span(features, 0), pose, workspace);
}

/// A drop and a satellite, joined by a neck of this half-width, or parted by a gap of minus that.
Shape necked(double neck) {
  const auto half_width = [&](double x) {
    return std::max({std::sqrt(std::max(0.0, 1 - (x + 1.5) * (x + 1.5))),
                     std::sqrt(std::max(0.0, 0.25 - (x - 1) * (x - 1))),
                     std::abs(x) < 1 ? neck + 0.3 * std::abs(x) : 0.0});
  };
  const double gap = std::max(0.0, -neck / 0.3);
  Shape shape;
  for (const auto& [from, to] : neck > 0 ? std::vector<std::pair<double, double>>{{-2.5, 1.5}}
                                         : std::vector<std::pair<double, double>>{{-2.5, -gap}, {gap, 1.5}}) {
    for (int i = 0; i < 1600; ++i) {
      const double x = from + (to - from) * (i <= 800 ? i : 1600 - i) / 800.0;
      shape.points.emplace_back(x, i < 800 ? -half_width(x) : half_width(x));
    }
    shape.end_body();
  }
  return shape;
}

}  // namespace

TEST_CASE("features do not depend on start point, direction, order of bodies, place or size", "[representation]") {
  const Representation representation{{.kind = GENERATE(FeatureKind::srvf, FeatureKind::xy, FeatureKind::fourier)}};
  std::vector<Outline> bodies{blob(0.5, 0.8), ellipse(0.3, 0.2, {3, 1})};
  Shape plain(bodies[0]);
  plain.add_body(bodies[1]);
  Shape other;
  for (Outline body : {bodies[1], bodies[0]}) {
    std::rotate(body.begin(), body.begin() + 37, body.end());
    std::ranges::reverse(body);
    other.add_body(body);
  }
  CHECK(features_of(representation, other) == features_of(representation, plain));
  geometry::transform(other.points, {0, 0}, 1e-3, 0.0, {1e6, -1e6});
  CHECK((features_of(representation, other) - features_of(representation, plain)).norm() < 1e-3);
}

TEST_CASE("an outline comes back where and as large as it was", "[representation]") {
  const Representation representation{{.kind = GENERATE(FeatureKind::srvf, FeatureKind::xy, FeatureKind::fourier)},
                                      false};
  Shape shape(blob(0.5, 0.8));
  geometry::transform(shape.points, {0, 0}, 1e-3, 0.0, {1e6, 5});
  CHECK(iou(round_trip(representation, shape), shape) > 0.995);
}

TEST_CASE("with rotation removed, a turned copy has the same features and its angle in the pose", "[representation]") {
  const Shapes corpus = blobs(30);
  const Representation representation = Representation::fit(corpus, core::iota(30), {.remove_rotation = true});
  const double angle = GENERATE(0.3, 2.0, -2.9);
  Shape turned(corpus[3]);
  geometry::transform(turned.points, {0, 0}, 1.0, angle, {4, 4});
  Pose before;
  Pose after;
  CHECK((features_of(representation, Shape(corpus[3]), &before) - features_of(representation, turned, &after)).norm() <
        1e-4);
  CHECK_THAT(std::remainder(after.angle - before.angle - angle, 2 * std::numbers::pi), near(0.0, 1e-6));
  CHECK(iou(round_trip(representation, turned), turned) > 0.995);
}

TEST_CASE("scattered bodies come back separate, simple and in place", "[representation]") {
  core::Random random(GENERATE(1, 2, 3, 4, 5, 6, 7, 8), "bodies");
  Shape shape;
  for (const Index cell : random.sample(9, 2 + random.below(4))) {
    const Index row = cell / 3;
    const Point centre(3.0 * static_cast<double>(cell % 3) + random.uniform(-0.3, 0.3), 3.0 * static_cast<double>(row));
    const double radius = random.uniform(0.4, 1.1);
    shape.add_body(ellipse(radius, 0.9 * radius, centre));
  }
  const Shape back = round_trip({}, shape);
  CHECK(back.bodies() == shape.bodies());
  CHECK(iou(back, shape) > 0.97);
  for (Index b = 0; b < back.bodies(); ++b) CHECK(geometry::is_simple(back.body(b)));
}

TEST_CASE("a thin neck stays one body and a narrow gap two, yet their features are close", "[representation]") {
  const double width = GENERATE(1e-2, 1e-3, 1e-4);
  CHECK(round_trip({}, necked(width)).bodies() == 1);
  CHECK(round_trip({}, necked(-width)).bodies() == 2);
  CHECK((features_of({}, necked(width)) - features_of({}, necked(-width))).norm() < 10 * width + 0.005);

  const Representation paper{{.assembly = Assembly::paper, .seam = Seam::extreme}, false};
  CHECK((features_of(paper, necked(width)) - features_of(paper, necked(-width))).norm() > 0.5);
}

TEST_CASE("a far stray leaves the drop most of the points", "[representation]") {
  Shape shape(blob(0.8, 0.3));
  shape.add_body(ellipse(0.1, 0.1, {GENERATE(20.0, 200.0), 3}));
  const Shape back = round_trip({}, shape);
  REQUIRE(back.bodies() == 2);
  const Index drop = back.body(0).size() > back.body(1).size() ? 0 : 1;
  CHECK(back.body(drop).size() > 110);
  CHECK(back.body(1 - drop).size() >= 6);
  CHECK(iou(Shape(back.body(drop)), Shape(shape.body(0))) > 0.93);
}

TEST_CASE("the paper's assembly gives the two largest bodies half the points each", "[representation]") {
  Shape shape(ellipse(0.5, 0.5, {4, 0}));
  shape.add_body(ellipse(0.1, 0.1, {8, 0}));
  shape.add_body(ellipse(1, 1));
  geometry::Assembler assembler;
  geometry::Loop loop;
  sample(assembler.paper(geometry::Cleaner()(shape), 160), 0.0, 160, loop);
  for (const Index i : {0, 79}) CHECK((loop.points[i] - Point(1, 0)).norm() < 1e-9);
  for (const Index i : {80, 159}) CHECK((loop.points[i] - Point(3.5, 0)).norm() < 1e-9);
  for (Index i = 0; i < 80; ++i) REQUIRE_THAT(loop.points[i].norm(), near(1.0, 1e-3));
}

TEST_CASE("smoothing brings a staircase near the curve that it was traced from", "[representation]") {
  const Outline exact = ellipse(40, 25, {0, 0}, 600);
  Outline stairs = exact;
  for (Point& point : stairs) point = point.array().round();
  const Representation raw{{.smooth = 0.0}};
  CHECK((features_of(raw, Shape(stairs)) - features_of({}, Shape(exact))).norm() > 0.25);
  CHECK((features_of({}, Shape(stairs)) - features_of({}, Shape(exact))).norm() < 0.08);
  CHECK(features_of({}, Shape(exact)) == features_of(raw, Shape(exact)));
}

TEST_CASE("a representation that is fitted to sprays returns every drop in its place", "[representation]") {
  const auto [drops, side] =
      GENERATE(std::pair(3, 100.0), std::pair(10, 15.0), std::pair(10, 200.0), std::pair(30, 40.0));
  const Shapes corpus = sprays(8, drops, side);
  const Representation representation = Representation::fit(corpus, core::iota(8), {.points = 0});
  for (Index i = 0; i < corpus.size(); ++i) {
    INFO(drops << " drops on a side of " << side << ", with " << representation.options.points << " points");
    const Shape back = round_trip(representation, Shape(corpus[i]));
    CHECK(back.bodies() == drops);
    CHECK(iou(back, corpus[i], 2000) > 0.975);
  }
}

TEST_CASE("holes come back, also with an island in one and a holed satellite beside it", "[representation]") {
  Shapes corpus;
  corpus.add(shape_of({ellipse(1, 1), ellipse(0.64, 0.64)}));
  corpus.add(shape_of(
      {ellipse(1, 1), ellipse(0.7, 0.7), ellipse(0.3, 0.3), ellipse(0.5, 0.5, {3, 0}), ellipse(0.2, 0.2, {3, 0})}));
  const Representation representation = Representation::fit(corpus, core::iota(2), {.points = 0});
  for (const Index i : {0, 1}) {
    const Shape back = round_trip(representation, Shape(corpus[i]));
    CHECK(back.bodies() == corpus[i].bodies());
    CHECK(iou(back, corpus[i]) > 0.98);
  }
  // Rings that differ by a hair have the same features, although their shortest joins lie opposite.
  const auto ring = [](double offset) { return shape_of({ellipse(1, 1), ellipse(0.5, 0.5, {offset, 0})}); };
  CHECK((features_of(representation, ring(1e-3)) - features_of(representation, ring(-1e-3))).norm() < 0.1);
}

TEST_CASE("a representation of pixel data leaves exact outlines as they are, in any unit", "[representation]") {
  const Representation of_pixels{.has_gaps = false, .corpus_pixel = 1.0};
  Shape star(polar([](double t) { return 1 + 0.4 * std::cos(7 * t); }));
  const RowF exact = features_of({.options = {.smooth = 0.0}, .has_gaps = false}, star);
  geometry::transform(star.points, {0, 0}, GENERATE(0.02, 2.0, 10.0, 500.0), 0.0, {0, 0});
  CHECK((features_of(of_pixels, star) - exact).norm() < 1e-5);

  // A staircase that is too small to show its pixel is still smoothed, since it lies on the corpus's grid.
  Shape small(ellipse(3, 2));
  for (Point& point : small.points) point = point.array().round();
  CHECK((features_of(of_pixels, small) - features_of({.has_gaps = false}, small)).norm() > 0.1);
}
