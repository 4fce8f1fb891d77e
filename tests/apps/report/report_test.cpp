#include <shrom/fit.hpp>

#include "report/charts.hpp"
#include "report/latent_figures.hpp"
#include "report/packing.hpp"
#include "report/page.hpp"
#include "report/page_data.hpp"
#include "report/shape_figures.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;
using namespace shrom::report;

namespace {

Index occurrences(std::string_view whole, std::string_view part) {
  Index count = 0;
  for (std::size_t at = 0; (at = whole.find(part, at)) != std::string_view::npos; at += part.size()) ++count;
  return count;
}

/// The value of an attribute in each element that has `mark` after it.
std::vector<std::string> attributes(const std::string& svg, const std::string& name, std::string_view mark) {
  std::vector<std::string> values;
  for (std::size_t at = 0; (at = svg.find(mark, at)) != std::string::npos; at += mark.size()) {
    const std::size_t first = svg.rfind(" " + name + "=\"", at) + name.size() + 3;
    values.push_back(svg.substr(first, svg.find('"', first) - first));
  }
  return values;
}

/// The box of a path of one move and then relative lines.
Box box_of_path(std::string data) {
  for (char& letter : data) letter = std::isalpha(letter) != 0 ? ' ' : letter;
  std::istringstream numbers(data);
  geometry::Outline points;
  Point at = Point::Zero();
  for (Point step; numbers >> step.x() >> step.y();) points.push_back(at += step);
  return geometry::bounds(points);
}

/// Ellipses of height 2 and width 2 (1 + t), at the times t.
Shapes growing(const std::vector<double>& times) {
  Shapes film;
  for (const double time : times) film.add(Shape(ellipse(1 + time, 1)));
  film.time = times;
  return film;
}

Model linear_model(const Shapes& shapes, Index dimension = 2) {
  FitOptions options = recipe("pod");
  options.dim = dimension;
  return fit(shapes, options);
}

}  // namespace

TEST_CASE("base64 matches the vectors of RFC 4648, without padding", "[report]") {
  for (const auto& [plain, coded] : {std::pair("", ""), {"f", "Zg"}, {"fo", "Zm8"}, {"foobar", "Zm9vYmFy"}}) {
    CHECK_THAT(packed_bytes("Uint8", std::as_bytes(std::span(std::string_view(plain)))).text(),
               mentions(text("\"base64\": \"", coded, '"')));
  }
}

TEST_CASE("a packed outline keeps its corners and drops the points between them", "[report]") {
  const geometry::Outline square{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  geometry::Outline dense;
  geometry::resample(square, 400, dense);
  OutlinePack of_corners;
  OutlinePack of_dense;
  of_corners.add(Shape(square));
  of_dense.add(Shape(dense));
  CHECK(of_dense.json().text() == of_corners.json().text());
}

TEST_CASE("colourings order their categories naturally, and set missing values apart", "[report]") {
  const Colouring words = colour_by_text("w", std::vector<std::string>{"b10", "", "b2", "b10"}).value_or(Colouring());
  CHECK(words.categories == std::vector<std::string>{"b2", "b10"});
  CHECK(words.keys == std::vector<std::uint8_t>{1, Colouring::missing, 0, 1});
  const Colouring numbers = colour_by_number("n", std::vector<double>{3, NAN, 6, 4}).value_or(Colouring());
  CHECK(numbers.keys == std::vector<std::uint8_t>{0, Colouring::missing, 63, 21});
  CHECK(numbers.colour(0) == "#440154");
  CHECK_FALSE(colour_by_number("n", std::vector<double>{3, 3, NAN}));

  std::vector<std::string> many{"299", "299"};
  for (int i = 0; i < 300; ++i) many.push_back(std::to_string(i));
  const Colouring pooled = colour_by_text("m", many).value_or(Colouring());
  CHECK(pooled.categories.at(pooled.keys[0]) == "299");
  CHECK(pooled.categories.back() == "229 others");
}

TEST_CASE("a film strip shows the films at the same times, undistorted and to one scale", "[report]") {
  const std::vector<Film> films{first_film("a<b", growing({0, 0.5, 1, 1.5, 2}), growing({0, 2})),
                                first_film("other", growing({2, 1, 0}), {})};
  const std::string svg = strip_figure(films, {.frames = 3});
  const std::vector<std::string> paths = attributes(svg, "d", paint::decoded);
  REQUIRE(paths.size() == 6);
  const double height = box_of_path(paths[0]).size().y();
  for (int k = 0; k < 6; ++k) {
    const int time = k / 2;
    CHECK_THAT(box_of_path(paths[k]).size().y(), near(height, 0.5));
    CHECK_THAT(box_of_path(paths[k]).size().x() / height, near(1 + time, 0.02));
  }
  CHECK(films[0].observed == std::vector{true, false, false, false, true});
  CHECK_THAT(svg, mentions(">a&lt;b<") && mentions("observed frame"));
  CHECK_THROWS_WITH(strip_figure(films, {.frames = 5}), mentions("other has no frame at time 0.5"));
  CHECK_THROWS_WITH(strip_figure(films, {.from = 3, .to = 4}), mentions("runs from 0 to 2"));
}

TEST_CASE("an animation shows each frame until the time of the next", "[report]") {
  const std::string svg = animation_figure(first_film("film", growing({0, 1, 4}), growing({1})));
  CHECK(attributes(svg, "keyTimes", "calcMode") ==
        std::vector<std::string>{"0;0.000000;0.230000", "0;0.230000;0.920000", "0;0.920000;1.000000"});
  CHECK(occurrences(svg, "visibility=\"visible\"") == 1);
  CHECK_THAT(svg, mentions("t = 1, observed"));
}

TEST_CASE("an overlay states each pair's IoU", "[report]") {
  Shapes moved;
  moved.add(Shape(ellipse(2, 1, {10, 0})));
  const Shapes circle = growing({0});
  CHECK_THAT(overlay_figure(circle, moved, {"true", "predicted"}, 24), mentions("IoU 0.00"));
  CHECK_THAT(overlay_figure(circle, centred_on(moved, circle), {"true", "predicted"}, 24), mentions("IoU 0.50"));
}

TEST_CASE("a study's bars are as long as their means, and R^2 is that of the definition", "[report]") {
  const StudyTable table{{"s", "A & B", {"ari"}, {{"first"}, {"<second>"}, {"failed"}}},
                         3,
                         {{{0.2, 0.01, NAN}}, {{0.6, 0.01, 40}}, {{NAN, NAN, NAN}}}};
  const std::string svg = study_chart(table);
  const double reference = std::stod(attributes(svg, "width", "fill=\"#b4bcc6\"").back());
  CHECK_THAT(std::stod(attributes(svg, "width", "fill=\"#0072b2\"").back()) / reference, near(3, 0.01));
  CHECK_THAT(svg, mentions("&lt;second&gt;") && mentions("A &amp; B") && !mentions("nan"));
  CHECK_THAT(agreement_chart("q", std::vector{1.0, 2.0, 3.0}, std::vector{1.0, 2.0, 4.0}), mentions("R\u00b2 0.500"));
}

TEST_CASE("the latent's figures hold an outline for each node, in any dimension", "[report]") {
  const Shapes shapes = blobs(80);
  for (const Index d : {1, 2, 3}) {
    const Model model = linear_model(shapes, d);
    const Atlas atlas(model, shapes, 3, {});
    CHECK(occurrences(lattice_figure(model, {0, 1}, 5, 4, false), paint::decoded) == (d == 1 ? 5 : 20));
    CHECK(occurrences(sweeps_figure(model, 7, false), paint::decoded) == 7 * d);
    const std::string map = map_figure(atlas, atlas.colourings[0], {0, 1}, true);
    CHECK(occurrences(map, "m-3 0a3") == 80 + 3);  // The dots and the legend's keys.
    CHECK_THAT(map, mentions(">z1<") && !mentions("nan"));
    CHECK(atlas.has_data_near(atlas.places.row(5).head(d)));
    CHECK_FALSE(atlas.has_data_near(3 * model.latent_high));
  }
}

TEST_CASE("a report judges by the held-out shapes, and shows the rejected ones", "[report]") {
  Shapes shapes;
  shapes.add(Shape());
  shapes.add(Shape(geometry::Outline{{0, 0}, {1, 1}}));
  const Shapes sound = blobs(100);
  for (Index i = 0; i < sound.size(); ++i) shapes.add(sound[i]);
  const Model model = linear_model(shapes);
  const Atlas atlas(model, shapes, 0, {.threads = 1});
  CHECK(atlas.shapes().name(0) == "2");
  CHECK(atlas.judged_held_out);
  CHECK(atlas.judged.size() == 10);
  std::vector<Index> backwards = core::iota(shapes.size());
  std::ranges::reverse(backwards);
  const Shapes reordered = shapes.select(backwards);
  CHECK(std::ranges::is_permutation(Atlas(model, reordered, 2, {}).judged.points, atlas.judged.points));
  CHECK_FALSE(Atlas(model, blobs(102, 1), 2, {}).judged_held_out);

  const std::string html = page(atlas, shapes, "<title>", "files", {.threads = 1});
  CHECK_THAT(html, mentions("<h4>all components defective</h4>") && mentions("2 points") && mentions("&lt;title&gt;"));
  CHECK(html == page(Atlas(model, shapes, 0, {.threads = 3}), shapes, "<title>", "files", {.threads = 3}));
  CHECK_THROWS_WITH(Atlas(model, shapes.select(std::vector<Index>{0, 1}), 0, {}), mentions("no shape passes"));
}

TEST_CASE("a report can be made on a single shape", "[report]") {
  const Model model = linear_model(blobs(40));
  const Shapes one = blobs(1, 7);
  CHECK_THAT(page(Atlas(model, one, 0, {}), one, "one", "files", {}), mentions("\"total\": 1,"));
}

TEST_CASE("a Fourier model of shapes with several bodies gets its baselines", "[report]") {
  Shapes shapes = blobs(40);
  Shape pair(ellipse(2, 1));
  pair.add_body(ellipse(1, 1, {4, 0}));
  shapes.add(pair);
  FitOptions options = recipe("fourier");
  options.pod = true;
  const Model model = fit(shapes, options);
  CHECK_THAT(page(Atlas(model, shapes, 2, {}), shapes, "", "", {}), mentions("knn_overlap"));
}

TEST_CASE("only sequences with one frame at each time are played", "[report]") {
  Shapes shapes = growing({0, 1, 1, 2, 0, 5});
  shapes.sequence = {"twice", "twice", "twice", "sound", "sound", "alone"};
  CHECK(playable_sequences(shapes) == std::vector<std::vector<Index>>{{4, 3}});
  CHECK(playable_sequences(blobs(5)).empty());
}
