// What a fit and a model say about themselves is true.

#include <shrom/core/statistics.hpp>
#include <shrom/shrom.hpp>

#include "support/catch.hpp"
#include "support/films.hpp"
#include "support/samples.hpp"
#include "training/corpus.hpp"

#include <set>

namespace {

std::string remarks_of_pod(const shrom::Shapes& shapes, const std::string& settings = "") {
  return shrom::joined(shrom::fit(shapes, shrom::parse_options("recipe=pod " + settings)).summary.remarks, "\n");
}

/// Films of these lengths, whose frames are empty.
shrom::Shapes empty_films(std::span<const shrom::Index> lengths) {
  shrom::Shapes films;
  for (std::size_t film = 0; film < lengths.size(); ++film) {
    for (shrom::Index k = 0; k < lengths[film]; ++k) {
      films.add(shrom::Shape());
      films.sequence.push_back(std::to_string(film));
      films.time.push_back(static_cast<double>(k));
    }
  }
  return films;
}

}  // namespace

TEST_CASE("a corpus splits soundly for any sizes of its groups", "[claims]") {
  using shrom::Index;
  shrom::core::Random random(GENERATE(range(0, 60)), "film lengths");
  std::vector<Index> lengths(1 + random.below(30));
  const double longest = std::pow(3000, random.uniform());
  const bool are_alike = random.uniform() < 0.5;
  for (Index& length : lengths) length = 20 + std::lround(are_alike ? longest : std::pow(longest, random.uniform()));
  const shrom::Shapes films = empty_films(lengths);
  const shrom::FitOptions options{.max_shapes = std::lround(10 * std::pow(1000, random.uniform()))};
  const shrom::Corpus corpus(films, shrom::core::iota(films.size()), {}, options);

  const auto count = static_cast<double>(films.size());
  INFO(lengths.size() << " films, " << count << " frames, at most " << options.max_shapes);
  CHECK(corpus.held_out() >= 0.05 * count);
  CHECK(corpus.held_out() <= 0.2 * count);
  CHECK(corpus.seen() <= options.max_shapes);
  CHECK(corpus.training >= 0.6 * std::min<double>(count, options.max_shapes));
  CHECK(std::set(corpus.source.begin(), corpus.source.end()).size() == corpus.source.size());
  if (!are_alike || lengths.size() < 8) return;
  std::set<std::string> scored;
  for (const Index i : corpus.scored) scored.insert(films.sequence[i]);
  CHECK(std::ranges::none_of(corpus.unscored, [&](Index i) { return scored.contains(films.sequence[i]); }));
}

TEST_CASE("of ten long films, a sample of one is held out", "[claims]") {
  const shrom::Shapes films = empty_films(std::vector<shrom::Index>(10, 25'000));
  const shrom::Split split = shrom::hold_out(films, shrom::core::iota(films.size()), {});
  CHECK(split.held_out.size() == 10'000);
  CHECK(split.train.size() == 225'000);
}

TEST_CASE("a model knows its held-out shapes by their content", "[claims]") {
  const shrom::Shapes shapes = blobs(100);
  const shrom::FitOptions options = shrom::parse_options("recipe=pod");
  const shrom::Model model = fit(shapes, options);
  const std::vector<shrom::Index> held_out = hold_out(shapes, shrom::core::iota(100), options).held_out;
  const shrom::Shapes others = blobs(100, 1);
  for (shrom::Index i = 0; i < 100; ++i) {
    CHECK(model.held_out(shapes[i]) == std::ranges::binary_search(held_out, i));
    CHECK_FALSE(model.held_out(others[i]));
  }
  std::vector<shrom::Index> copies = shrom::core::iota(100);
  for (shrom::Index& i : copies) i %= 5;
  CHECK_FALSE(fit(shapes.select(copies), options).held_out(shapes[0]));
}

TEST_CASE("a fit says what it does not learn, and why", "[claims]") {
  shrom::Shapes shapes = blobs(40);
  CHECK_THAT(remarks_of_pod(shapes), mentions("the shapes have no times") && mentions("no parameters"));
  shapes.notes.push_back({"ink", std::vector<std::string>(40, "cyan")});
  shapes.parameter_names = {"speed"};
  shapes.parameters = shrom::Matrix::Constant(40, 1, NAN);
  shapes.time.assign(40, 0.0);
  CHECK_THAT(remarks_of_pod(shapes), mentions("column ink") && mentions("lack speed") && mentions("a time of its own"));
  CHECK_THAT(remarks_of_pod(shapes, "map-effort=0 bridge-effort=0 holdout=0"),
             mentions("map-effort is 0") && mentions("bridge-effort is 0") && mentions("holdout is 0"));
  CHECK_THROWS_WITH(parameters_of(fit(shapes, shrom::parse_options("recipe=pod"))), mentions("lack speed"));
}

TEST_CASE("crowded frames teach by their single bodies, and are refused a code", "[claims]") {
  const shrom::Shapes frames = sprays(6, 70, 60);
  const shrom::Model model = fit(frames, shrom::parse_options("recipe=pod"));
  CHECK_THAT(model.summary.remarks.at(0), mentions("420 single bodies"));
  CHECK_THROWS_WITH(model.encode(frames), mentions("shape 0") && mentions("split-bodies"));
  const shrom::Shapes bodies = split_bodies(frames);
  CHECK(std::ranges::min(shrom::ious(model.decode(model.encode(bodies)), bodies)) > 0.99);
}

TEST_CASE("scores are of the encoder that users get, and a code says what it leaves out", "[claims]") {
  const shrom::Model model = fit(blobs(100), shrom::parse_options("recipe=pod dim=4"));
  shrom::Shapes dusty;
  for (int i = 0; i < 20; ++i) dusty.add(shape_of({blob(0.05 * i, 0.3), ellipse(0.05, 0.05, {40, 9})}));
  dusty.add(shape_of({blob(0.2, 0.3), ellipse(0.2, 0.2)}));
  const shrom::Codes codes = model.encode(dusty);
  CHECK((codes.left_out.front().bodies == 1 && codes.left_out.front().holes == 0));
  CHECK((codes.left_out.back().bodies == 0 && codes.left_out.back().holes == 1));
  const double own_score = shrom::core::mean(shrom::ious(model.decode(codes), dusty));
  CHECK(own_score > 0.97);
  CHECK_THAT(evaluate(model, dusty, {.baselines = false}).model.at("iou_mean"), near(own_score, 1e-9));
}

TEST_CASE("shapes from a camera decode with y down, and are not taken for pixel data again", "[claims]") {
  shrom::Shapes traced = blobs(20);
  traced.pixel_size = 0.01;
  const shrom::Model model = fit(traced, shrom::parse_options("recipe=pod"));
  const shrom::Shapes back = model.decode(model.encode(traced));
  CHECK(back.y_points_down());
  CHECK_FALSE(back.pixel_size);
}
