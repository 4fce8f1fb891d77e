#include <shrom/geometry/level_set.hpp>
#include <shrom/geometry/tracing.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;
using namespace shrom::geometry;

namespace {

template <class Grey>
Image painted(const Grey& grey) {
  Image image(120, 160);
  for (Index y = 0; y < image.rows(); ++y) {
    for (Index x = 0; x < image.cols(); ++x) image(y, x) = static_cast<float>(grey(Point(x, y)));
  }
  return image;
}

/// How much of the pixel a disc covers, with an edge that is `softness` pixels wide.
double disc_cover(const Point& pixel, const Point& centre, double radius, double softness = 1) {
  return std::clamp((radius - (pixel - centre).norm()) / softness + 0.5, 0.0, 1.0);
}

double nozzle_cover(const Point& pixel) { return pixel.x() < 20 && std::abs(pixel.y() - 60) < 15 ? 1 : 0; }

/// A drop with a glare spot, a satellite, a speck, a defocused stray and a nozzle, in uneven light and noise.
Image drop_frame() {
  const Image clean = painted([](const Point& p) {
    const double shade = nozzle_cover(p) + disc_cover(p, {70.3, 60.6}, 20) + disc_cover(p, {120, 60}, 6) +
                         disc_cover(p, {40, 20}, 2) + 0.7 * disc_cover(p, {125, 98}, 11, 20);
    return (110 + 0.5 * p.x() + 0.2 * p.y()) * (1 - 0.95 * shade) + 230 * disc_cover(p, {70, 60}, 5);
  });
  return clean + 2 * random_matrix<float>(clean.rows(), clean.cols());
}

std::vector<Outline> kept_outlines(const Image& image, const TraceOptions& options = {}) {
  std::vector<Outline> kept;
  for (const TracedBody& body : trace_image(image, options).bodies) {
    if (body.verdict == Verdict::kept) kept.push_back(body.outline);
  }
  return kept;
}

double equivalent_radius(const Outline& outline) { return std::sqrt(area(Shape(outline)) / std::numbers::pi); }

}  // namespace

TEST_CASE("a level of a cone is a circle, to a hundredth of a pixel", "[tracing]") {
  const Point centre(70.3, 50.6);
  const Shape shape = trace_level(painted([&](const Point& p) { return -(p - centre).norm(); }), -30);
  REQUIRE(shape.bodies() == 1);
  for (const Point& point : shape.points) CHECK_THAT((point - centre).norm(), near(30, 0.01));
}

TEST_CASE("each pixel above the level of random noise lies in exactly one outline", "[tracing]") {
  const Image noise = random_matrix<float>(30, 40);
  const float level = GENERATE(-0.3F, 0.3F, 1.0F);
  const Shape shape = trace_level(noise, level);
  for (Index i = 0; i < noise.size(); ++i) {
    const Index y = i / noise.cols();
    Index owners = 0;
    for (Index b = 0; b < shape.bodies(); ++b) owners += contains(shape.body(b), Point(i % noise.cols(), y)) ? 1 : 0;
    if (noise.data()[i] > level) REQUIRE(owners == 1);
  }
}

TEST_CASE("a frame gives its drop and satellite, whichever way it is lit or turned", "[tracing]") {
  const bool inverted = GENERATE(false, true);
  const bool turned = GENERATE(false, true);
  Image frame = drop_frame();
  if (inverted) frame = (60000 - 200 * frame.array()).eval();
  if (turned) frame = frame.transpose().eval();
  const std::vector<Outline> bodies = kept_outlines(frame);
  REQUIRE(bodies.size() == 2);
  CHECK_THAT(equivalent_radius(bodies[0]), near(20, 0.4));
  CHECK_THAT(equivalent_radius(bodies[1]), near(6, 0.4));
  CHECK((centroid(Shape(bodies[0])) - (turned ? Point(60.6, 70.3) : Point(70.3, 60.6))).norm() < 0.15);
}

TEST_CASE("each tracing option changes what it names", "[tracing]") {
  const Image frame = drop_frame();
  CHECK(kept_outlines(frame, {.min_area = 200}).size() == 1);
  CHECK(kept_outlines(frame, {.min_area = 5}).size() == 3);
  CHECK(kept_outlines(frame, {.min_area = 30, .sharpness = 0}).size() == 3);
  CHECK(kept_outlines(frame, {.border = Border::keep}).size() == 3);
  CHECK(equivalent_radius(kept_outlines(frame, {.level = 0.2})[0]) < 19.5);
  const Box glare{{60, 50}, {80, 70}};
  CHECK_THAT(equivalent_radius(kept_outlines(frame, {.polarity = Polarity::bright, .crop = glare}).at(0)),
             near(5, 0.5));
  CHECK(kept_outlines(frame, {.polarity = Polarity::dark, .crop = glare}).empty());
  const std::vector<Outline> cropped = kept_outlines(frame, {.crop = Box{{100, 40}, {999, 80}}});
  REQUIRE(cropped.size() == 1);
  CHECK((centroid(Shape(cropped[0])) - Point(120, 60)).norm() < 0.2);
  CHECK_THROWS_WITH(trace_image(frame, {.crop = Box{{200, 0}, {300, 10}}}), mentions("leaves nothing"));
  CHECK_THROWS_WITH(trace_image(frame, {.level = 128}), mentions("between 0 and 1"));
}

TEST_CASE("a body may fill most of a frame, or touch its border, and noise is no body", "[tracing]") {
  const Image noise = 3 * random_matrix<float>(120, 160);
  const auto frame = [&](const Point& centre, double radius) -> Image {
    return noise + painted([&](const Point& p) { return 180 - 150 * disc_cover(p, centre, radius); });
  };
  CHECK_THAT(equivalent_radius(kept_outlines(frame({80, 60}, 56)).at(0)), near(56, 0.5));
  CHECK_THAT(equivalent_radius(kept_outlines(frame({80, 29}, 30)).at(0)), near(30, 0.5));
  CHECK(kept_outlines(frame({80, 29}, 30), {.border = Border::drop}).empty());
  CHECK(kept_outlines(frame({0, 0}, -1)).empty());
}

TEST_CASE("a mask at the border is closed, unshifted and flagged", "[tracing]") {
  const Tracing full = trace_image(Image::Ones(8, 10));
  REQUIRE(full.bodies.size() == 1);
  CHECK(full.bodies[0].touches_border);
  CHECK(bounds(full.bodies[0].outline).low == Point(-0.5, -0.5));
  CHECK(bounds(full.bodies[0].outline).high == Point(9.5, 7.5));

  const auto half = kept_outlines(painted([](const Point& p) { return (p - Point(80, -0.5)).norm() < 30; }));
  REQUIRE(half.size() == 1);
  CHECK((centroid(Shape(half[0])) - Point(80, 40 / std::numbers::pi - 0.5)).norm() < 0.1);
  CHECK(kept_outlines(Image::Zero(8, 10)).empty());
}

TEST_CASE("a mask keeps its hole and the island in it, and loses its specks and a nozzle, in either polarity",
          "[tracing]") {
  const Image mask = painted([](const Point& p) {
    const double ring = disc_cover(p, {80, 60}, 30) - disc_cover(p, {80, 60}, 15) + disc_cover(p, {80, 60}, 8);
    return ring + nozzle_cover(p) + disc_cover(p, {140, 20}, 2) > 0.5 ? 255 : 0;
  });
  for (const Image& image : {mask, Image(255 - mask.array())}) {
    const std::vector<Outline> bodies = kept_outlines(image);
    REQUIRE(bodies.size() == 2);
    CHECK_THAT(equivalent_radius(bodies[0]), near(30, 0.15));
    CHECK_THAT(equivalent_radius(bodies[1]), near(8, 0.25));
    const std::vector<TracedBody> traced = trace_image(image).bodies;
    const auto ring = std::ranges::find(traced, bodies[0], &TracedBody::outline);
    CHECK_THAT(equivalent_radius(ring->holes.at(0)), near(15, 0.15));
  }
}

TEST_CASE("labels that touch stay apart, and shades of white are no labels", "[tracing]") {
  Image image = Image::Zero(40, 40);
  image.block(0, 5, 10, 10).setConstant(1);
  image.block(0, 15, 10, 20).setConstant(2);
  const Tracing labels = trace_image(image);
  REQUIRE(labels.bodies.size() == 2);
  CHECK(labels.bodies[1].label == 2);
  CHECK(area(Shape(labels.bodies[1].outline)) == 199.5);  // Each corner loses an eighth of a pixel.
  CHECK(labels.bodies[1].verdict == Verdict::kept);
  CHECK(trace_image((image.array() > 0).select(246 + 2 * image.array(), 0)).kind == ImageKind::mask);
}

TEST_CASE("a field is traced at one half or at zero, and keeps its smallest drops", "[tracing]") {
  const Image fraction = painted([](const Point& p) {
    return disc_cover(p, {80, 60}, 25) + disc_cover(p, {20, 100}, 2);
  });
  const Image distance = painted([](const Point& p) { return 1e-3 * ((p - Point(80, 60)).norm() - 25); });
  for (const Image& field : {fraction, Image(1 - fraction.array()), distance, Image(-distance)}) {
    CHECK_THAT(equivalent_radius(kept_outlines(field).at(0)), near(25, 0.03));
  }
  CHECK(kept_outlines(fraction).size() == 2);
}

TEST_CASE("images that are not finite or past the limit are refused", "[tracing]") {
  Image image = Image::Zero(9, 9);
  image(2, 7) = NAN;
  CHECK_THROWS_WITH(trace_image(image), mentions("row 2, column 7"));
  CHECK_THROWS_WITH(check_image_size(Index{1} << 40, Index{1} << 40), mentions("limit"));
}
