#include <shrom/geometry/film_tracing.hpp>

#include "support/catch.hpp"
#include "support/films.hpp"

using namespace shrom;
using namespace shrom::geometry;

namespace {

using Scenery = std::function<std::vector<Region>(int frame)>;

/// The kept bodies of each frame.
std::vector<Shape> traced_film(int frames, const std::function<Image(int)>& frame_at,
                               const TraceOptions& options = {}) {
  FilmSurvey survey;
  for (int k = 0; k < frames; ++k) survey.add(frame_at(k));
  const FilmTracer tracer(survey, options);
  std::vector<Shape> shapes(frames);
  for (int k = 0; k < frames; ++k) {
    for (const TracedBody& body : tracer(frame_at(k)).bodies) {
      if (body.verdict == Verdict::kept) shapes[k].add_body(body.outline, body.contact);
    }
  }
  return shapes;
}

std::vector<Shape> traced_scenery(int frames, const Scenery& scenery) {
  return traced_film(frames, [&](int k) { return photograph_of(scenery(k), k); });
}

/// IoU with a region, by counting pixels.
double agreement(const Shape& shape, const Region& truth) {
  double both = 0;
  double either = 0;
  for (int y = 0; y < 120; ++y) {
    for (int x = 0; x < 160; ++x) {
      const Point pixel(x + 0.01, y + 0.01);
      bool traced = false;
      for (Index b = 0; b < shape.bodies(); ++b) traced = traced || contains(shape.body(b), pixel);
      both += traced && truth(pixel) > 0 ? 1 : 0;
      either += traced || truth(pixel) > 0 ? 1 : 0;
    }
  }
  return both / either;
}

Region between(const Region& region, double top, double bottom) {
  return [=](const Point& p) { return std::min({region(p), p.y() - top, bottom - p.y()}); };
}

Box contact_bounds(const Shape& shape) {
  Outline points;
  for (std::size_t i = 0; i < shape.contact.size(); ++i) {
    if (shape.contact[i] != 0) points.push_back(shape.points[i]);
  }
  return bounds(points);
}

Region nozzle_region() { return square_region({65.5, -9}, {94.5, 20.5}); }
Region floor_region() { return square_region({-9, 99.5}, {999, 999}); }

/// The letters L and F in turn, 14 pixels high.
void write_letters(std::vector<Region>& regions, const Point& corner, int count, int first = 0) {
  for (int k = 0; k < count; ++k) {
    const Point at = corner + Point(13 * k, 0);
    const double bar = (k + first) % 2 == 0 ? 11 : 0;
    regions.push_back(square_region(at, at + Point(3, 14)));
    regions.push_back(square_region(at + Point(0, bar), at + Point(9, bar + 3)));
  }
}

}  // namespace

TEST_CASE("a drop that grows on a nozzle is kept whole, without the nozzle, in any light", "[films]") {
  const double first_radius = GENERATE(0.0, 9.0);  // With 9, some liquid never leaves.
  const int light = GENERATE(0, 1, 2);
  const auto drop = [&](int k) {
    const double height = first_radius + 2 * k + 0.01;
    const double radius = (height * height + 13 * 13) / (2 * height);  // It is pinned at the nozzle's rim.
    return between(round_region({80, 20.5 + height - radius}, radius), 20.5, 999);
  };
  const std::vector<Shape> shapes = traced_film(20, [&](int k) -> Image {
    const Image frame = photograph_of({nozzle_region(), drop(k)}, k);
    if (light == 1) return frame * (k % 2 == 0 ? 0.8F : 1.15F);
    return light == 2 ? Image(4000 - 15 * frame.array()) : frame;
  });
  for (const int k : {8, 13, 19}) {
    INFO("frame " << k << ", light " << light << ", from " << first_radius);
    REQUIRE(shapes[k].bodies() == 1);
    CHECK(agreement(shapes[k], drop(k)) > 0.92);
    const Box contact = contact_bounds(shapes[k]);
    CHECK(contact.size().x() > 20);
    CHECK_THAT(contact.high.y(), near(20.5, 1.5));
  }
}

TEST_CASE("a drop that sways on a floor keeps the core that it never leaves", "[films]") {
  const auto drop = [](int k) {
    return between(round_region({80 + 6 * std::sin(k), 88}, 28 + 2 * std::cos(2 * k)), 0, 99.5);
  };
  const std::vector<Shape> shapes = traced_scenery(30, [&](int k) { return std::vector{floor_region(), drop(k)}; });
  for (int k = 0; k < 30; ++k) {
    REQUIRE(shapes[k].bodies() == 1);
    CHECK(agreement(shapes[k], drop(k)) > 0.94);
    CHECK_THAT(contact_bounds(shapes[k]).low.y(), near(99.5, 1.5));
  }
}

TEST_CASE("a slow drop gets no bite", "[films]") {
  const double way = GENERATE(4.0, 15.0, 50.0);
  const auto drop = [&](int k) { return round_region({60 + way * k / 39, 62}, 25); };
  const std::vector<Shape> shapes = traced_scenery(40, [&](int k) { return std::vector{nozzle_region(), drop(k)}; });
  for (int k = 0; k < 40; k += 3) {
    INFO("frame " << k << " of a way of " << way);
    CHECK(agreement(shapes[k], drop(k)) > 0.96);
    CHECK(shapes[k].contact.empty());
  }
}

TEST_CASE("a liquid bridge that thins keeps its core, and ends at both plates", "[films]") {
  const auto bridge = [](int k) -> Region {
    return between(
        [=](const Point& p) {
          return 40 - (10 + k) * std::sin((p.y() - 20.5) / 79 * std::numbers::pi) - std::abs(p.x() - 80);
        },
        20.5, 99.5);
  };
  const std::vector<Shape> shapes = traced_scenery(24, [&](int k) {
    return std::vector{square_region({30, -9}, {130, 20.5}), floor_region(), bridge(k)};
  });
  for (const int k : {0, 12, 23}) {
    REQUIRE(shapes[k].bodies() == 1);
    CHECK(agreement(shapes[k], bridge(k)) > 0.92);
    CHECK_THAT(contact_bounds(shapes[k]).size().y(), near(79, 3));
  }
}

TEST_CASE("a scale bar, a caption that goes and a clock that runs are no drops, and a drop passes behind them",
          "[films]") {
  const auto drop = [](int k) { return round_region({20 + 4 * k, 98}, 14); };
  const std::vector<Shape> shapes = traced_scenery(30, [&](int k) {
    std::vector<Region> regions{drop(k), square_region({70, 104}, {130, 108})};
    write_letters(regions, {5, 5}, 4, k);
    if (k < 10) write_letters(regions, {90, 40}, 5);
    return regions;
  });
  for (int k = 0; k < 30; ++k) {
    INFO("frame " << k);
    CHECK(shapes[k].bodies() == 1);
    CHECK(agreement(shapes[k], drop(k)) > 0.92);
  }
}

TEST_CASE("a train of drops that stands still in the strobe is no caption", "[films]") {
  const std::vector<Shape> shapes = traced_scenery(12, [](int k) {
    std::vector<Region> regions(6);
    for (int d = 0; d < 6; ++d) regions[d] = round_region({20 + 20 * d + 10 * (k % 2), 60}, 5);
    return regions;
  });
  for (const Shape& shape : shapes) CHECK(shape.bodies() == 6);
}

TEST_CASE("an event of two frames in a long film is found, and a flash spoils nothing", "[films]") {
  const Image empty = photograph_of({nozzle_region()}, 0);
  const std::vector<Shape> shapes = traced_film(200, [&](int k) -> Image {
    if (k == 32) return Image::Constant(120, 160, 255);
    return k == 101 || k == 102 ? photograph_of({nozzle_region(), round_region({80, 30 * k - 2980}, 8)}, k) : empty;
  });
  for (int k = 0; k < 200; ++k) CHECK(shapes[k].bodies() == (k == 101 || k == 102 ? 1 : 0));
}

TEST_CASE("pictures in which nothing moves, and marked objects that stand still, keep their bodies", "[films]") {
  for (const Shape& shape : traced_scenery(5, [](int) { return std::vector{round_region({80, 60}, 20)}; })) {
    CHECK(agreement(shape, round_region({80, 60}, 20)) > 0.96);
  }
  const auto marked = [](int k) -> Image {
    return (photograph_of({round_region({40, 60}, 20), round_region({100 + 5 * k, 60}, 12)}, k).array() < 100)
        .cast<float>();
  };
  for (const Shape& shape : traced_film(6, marked)) CHECK(shape.bodies() == 2);
}

TEST_CASE("the kind of image is decided once, though a page holds a single label", "[films]") {
  const auto page = [](int k) {
    Image image = Image::Zero(40, 40);
    image.block(0, 5, 10, 10).setConstant(7);  // As a mask, the border would take it.
    image.block(20, 20, 10, 10).setConstant(k == 1 ? 7 : 3);
    return image;
  };
  for (const Shape& shape : traced_film(3, page)) CHECK(shape.bodies() == 2);
}

TEST_CASE("a survey holds few frames of a long film, from all through it", "[films]") {
  FilmSurvey survey;
  for (int k = 0; k < 10'000; ++k) survey.add(Image::Constant(6, 6, k));
  const std::vector<const Image*> samples = survey.samples();
  CHECK(std::ssize(samples) <= FilmSurvey::most_samples + 1);
  CHECK(std::ssize(samples) >= FilmSurvey::most_samples / 2);
  CHECK((*samples.back())(0, 0) > 9000);
}
