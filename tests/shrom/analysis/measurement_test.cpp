#include <shrom/geometry/completion.hpp>
#include <shrom/measurement.hpp>

#include "support/catch.hpp"
#include "support/films.hpp"
#include "support/profiles.hpp"

namespace measurement_test {

using namespace shrom;
using namespace shrom::geometry;

constexpr double pi = std::numbers::pi;
constexpr double ball = 4 * pi / 3;

Outline fine_circle(const Point& centre, double radius) { return ellipse(radius, radius, centre, 1000); }

io::Columns bodies_of(const std::vector<Outline>& contours, const std::string& lines = "") {
  Shapes shapes;
  shapes.add(shape_of(contours));
  complete(shapes, domain_of(lines));
  return measure(shapes).bodies;
}

/// The table has one row, with these values to a part in a thousand.
void has_row(const io::Columns& table, std::initializer_list<std::pair<const char*, double>> expected) {
  REQUIRE(table.rows() == 1);
  for (const auto& [column, value] : expected) {
    INFO(column);
    if (std::isnan(value)) {
      CHECK(std::isnan(table.numbers(column)[0]));
    } else {
      CHECK_THAT(table.numbers(column)[0], near(value, 1e-3 * std::abs(value) + 1e-12));
    }
  }
}

TEST_CASE("every measure agrees with its closed form", "[measurement]") {
  SECTION("a spheroid") {
    const double e = std::sqrt(3) / 2;
    const double perimeter = 9.688448;  // 8 E(e).
    has_row(bodies_of({ellipse(2, 1, {3, 5}, 1000)}, "axis=y=5"),
            {{"x", 3},
             {"y", 5},
             {"area", 2 * pi},
             {"volume", 2 * ball},
             {"perimeter", perimeter},
             {"surface", 2 * pi * (1 + 2 * std::asin(e) / e)},
             {"equivalent_diameter", 2 * std::cbrt(2)},
             {"length", 4},
             {"width", 2},
             {"circularity", 8 * pi * pi / (perimeter * perimeter)},
             {"solidity", 1},
             {"neck", NAN},
             {"attached", 0},
             {"contact_width", NAN},
             {"speed", NAN}});
  }
  SECTION("a cone, whose centre is that of its volume") {
    has_row(bodies_of({{{-3, 0}, {3, 0}, {0, 4}}}, "axis=x=0"), {{"y", 1}, {"volume", 12 * pi}, {"surface", 24 * pi}});
  }
  SECTION("a slanted rectangle without an axis") {
    has_row(bodies_of({{{0, 0}, {8, 6}, {5, 10}, {-3, 4}}}),
            {{"length", 10}, {"width", 5}, {"volume", NAN}, {"equivalent_diameter", std::sqrt(200 / pi)}});
  }
  SECTION("an hourglass") {
    has_row(bodies_of({{{-3, -2}, {0, -0.5}, {3, -2}, {3, 2}, {0, 0.5}, {-3, 2}}}),
            {{"neck", 1}, {"solidity", 15.0 / 24}});
  }
  SECTION("a peanut of any size and any number of points") {
    const double size = GENERATE(1e-4, 1e25);
    const auto radius = [&](double t) { return size * (1 + 0.5 * std::cos(2 * t)); };
    has_row(bodies_of({polar(radius, {0, 0}, GENERATE(200, 100000))}), {{"neck", size}});
  }
  SECTION("a torus") {
    has_row(bodies_of({fine_circle({1, 3}, 1)}, "axis=y=0"),
            {{"x", 1}, {"y", 0}, {"volume", 6 * pi * pi}, {"surface", 12 * pi * pi}, {"area", 2 * pi}, {"width", 8}});
  }
  SECTION("a bubble beside the axis") {
    has_row(bodies_of({fine_circle({0, 0}, 2), fine_circle({0, 0.7}, 1)}, "axis=y=0"),
            {{"volume", 7 * ball}, {"surface", 20 * pi}, {"y", -0.1}, {"perimeter", 6 * pi}});
  }
  SECTION("a ring of gas") {
    has_row(bodies_of({arc_of({0, 0}, 3, 0, 180, 500), fine_circle({0, 2}, 0.5)}, "axis=y=0"),
            {{"volume", 27 * ball - pi * pi}});
  }
}

TEST_CASE("contact angles of exact caps are right to a degree", "[measurement]") {
  const double degrees = GENERATE(range(30, 161, 10));
  const double angle = degrees * pi / 180;
  INFO(degrees);
  const io::Columns planar = bodies_of({arc_of({0, 2 - std::cos(angle)}, 1, 90 - degrees, 90 + degrees)}, "wall=y=2");
  const io::Columns round = bodies_of({arc_of({-std::cos(angle), 0}, 1, 0, degrees)}, "axis=y=0 wall=x=0");
  has_row(round, {{"volume", pi / 3 * (2 + std::cos(angle)) * std::pow(1 - std::cos(angle), 2)}});
  for (const io::Columns& cap : {planar, round}) {
    has_row(cap, {{"attached", 1}, {"contact_width", 2 * std::sin(angle)}});
    CHECK_THAT(cap.numbers("contact_angle_left")[0], near(degrees, 1));
    CHECK_THAT(cap.numbers("contact_angle_right")[0], near(degrees, 1));
  }
}

TEST_CASE("the left contact angle is that at the lesser x, on a floor and under a ceiling", "[measurement]") {
  const double up = GENERATE(1, -1);
  has_row(bodies_of({{{0, 0}, {3, 0}, {3, up}, {1, up}}}, "wall=y=0"),
          {{"contact_angle_left", 45}, {"contact_angle_right", 90}});
}

TEST_CASE("contact angles in a noisy frame are right to three degrees, at a radius of 50 pixels", "[measurement]") {
  const int degrees = GENERATE(range(30, 161, 10));
  const bool shows_floor = GENERATE(false, true);
  INFO(degrees << (shows_floor ? " on a dark floor" : " on the border"));
  const double floor = shows_floor ? 105.5 : 119.5;
  std::vector regions{round_region({80.3, floor + 50 * std::cos(degrees * pi / 180)}, 50)};
  if (shows_floor) regions.push_back(square_region({-9, floor}, {200, 200}));
  const Image frame = photograph_of(regions, degrees) + 3 * random_matrix<float>(120, 160, degrees + 1);
  const Tracing tracing = trace_image(frame, {.polarity = Polarity::dark, .border = Border::keep});
  Shape traced;
  for (const TracedBody& body : tracing.bodies) {
    if (body.verdict == geometry::Verdict::kept) traced.add_body(body.outline);
  }
  Shapes shapes;
  shapes.add(traced);
  shapes.pixel_size = 1;
  shapes.frame_bounds = tracing.bounds;
  complete(shapes, domain_of(text("wall=y=", floor)));
  const io::Columns bodies = measure(shapes).bodies;
  REQUIRE(bodies.rows() == 1);
  CHECK_THAT(bodies.numbers("contact_angle_left")[0], near(degrees, 3));
  CHECK_THAT(bodies.numbers("contact_angle_right")[0], near(degrees, 3));
}

TEST_CASE("velocities are exact under a steady acceleration, at uneven times", "[measurement]") {
  const auto time_of = [](double k) { return k + 0.1 * k * k; };
  Shapes film = film_of(6, [&](double k) {
    return Shape(disc({0.3 * time_of(k), 0.02 * std::pow(time_of(k), 2)}, 2));
  });
  for (double& time : film.time) time = time_of(time);
  film.take_over(domain_of("length-unit=mm time-unit=s"));
  const Measurement measured = measure(film);
  for (int k = 1; k < 5; ++k) {
    CHECK_THAT(measured.bodies.numbers("velocity_x")[k], near(0.3, 1e-9));
    CHECK_THAT(measured.bodies.numbers("velocity_y")[k], near(0.04 * time_of(k), 1e-9));
    CHECK_THAT(measured.bodies.numbers("speed")[k], near(std::hypot(0.3, 0.04 * time_of(k)), 1e-9));
  }
  CHECK(measured.unit_of("speed") == "mm/s");
  CHECK(measured.unit_of("volume") == "mm³");
  CHECK(measured.unit_of("solidity").empty());
}

TEST_CASE("a drop that sheds a satellite and takes it back has those events, and that summary", "[measurement]") {
  Shapes film = film_of(10, [](double k) {
    if (k < 3 || k > 6) return Shape(ellipse(k == 9 ? 1.1 * 1.125 : 1.125, 1, {0.2, 0}, 1000));
    return shape_of({fine_circle({0, 0}, 1), fine_circle({1.55, 0}, 0.5)});
  });
  film.axis = parse_line("y=0");
  film.parameter_names = {"frames"};
  film.parameters = Matrix::Constant(10, 1, 7);
  const Measurement measured = measure(film);
  CHECK(measured.events.texts("event") == std::vector<std::string>{"split", "merge"});
  CHECK(measured.events.numbers("time") == std::vector{2.5, 6.5});
  CHECK(measured.events.texts("to") == std::vector<std::string>{"0 1", "0"});
  has_row(measured.summary, {{"frames", 10},
                             {"breakup_time", 2.5},
                             {"satellites", 1},
                             {"satellite_share", 1.0 / 9},
                             {"final_satellites", 0},
                             {"max_spread", 2},
                             {"volume_drift", 0.1},
                             {"run_frames", 7}});
  CHECK(measured.bodies.numbers("speed")[2] < 1e-9);  // The centre's jump at the split is no motion.
}

TEST_CASE("a drop that bounces attaches and detaches", "[measurement]") {
  Shapes film = film_of(7, [](double k) { return Shape(disc({0, 0.6 + 0.25 * std::abs(k - 3)}, 1)); });
  complete(film, domain_of("wall=y=0"));
  const io::Columns events = measure(film).events;
  CHECK(events.texts("event") == std::vector<std::string>{"attach", "detach"});
  CHECK(events.numbers("time_after") == std::vector{2.0, 5.0});
}

TEST_CASE("a camera's drop is found to have an axis, and exact outlines without times have no tracks",
          "[measurement]") {
  std::vector<std::string> kinds;
  const Execution noting{.notice = [&](const Notice& notice) { kinds.emplace_back(notice.kind); }};
  Shapes film = film_of(8, [](double k) {
    const double radius = 30 + 4 * std::sin(k);
    return Shape(ellipse(radius, 27000 / (radius * radius), {100, 50 + 5 * k}));
  });
  film.pixel_size = 1;
  const Measurement measured = measure(film, noting);
  for (const double volume : measured.bodies.numbers("volume")) CHECK_THAT(volume / 27000, near(ball, 0.01));
  CHECK(measured.length_unit == "px");
  CHECK(measure(blobs(3), noting).summary.rows() == 0);
  CHECK(kinds == std::vector<std::string>{"axis-found", "not-tracked", "no-axis"});
}

TEST_CASE("a film that begins with an empty frame is measured", "[measure]") {
  Shapes film;
  film.add(Shape());
  film.add(Shape(fine_circle({0, 0}, 2)));
  film.time = {0, 1};
  has_row(measure(film).bodies, {{"time", 1}, {"area", 4 * pi}});
}

}  // namespace measurement_test
