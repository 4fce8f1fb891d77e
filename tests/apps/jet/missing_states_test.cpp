// The whole method on simulated droplets, whose truth is known.

#include <shrom/core/statistics.hpp>
#include <shrom/geometry/revolution.hpp>
#include <shrom/shrom.hpp>

#include "jet/campaign.hpp"
#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;

namespace {

const Shapes& small_campaign() {
  static const Shapes shapes = jet::simulate(jet::plan_campaign({.frames = 4500}));
  return shapes;
}

const Model& droplet_model() {
  static const Model model = fit(small_campaign(), parse_options("steps=1500 bridge-effort=0.4 map-effort=0.4"));
  return model;
}

const Shapes& unseen_films() {
  static const Shapes shapes =
      jet::simulate(jet::plan_campaign({.frames = 4 * 241, .frames_per_shot = 241, .filmed = true, .seed = 1}));
  return shapes;
}

Shapes sparse_film() { return unseen_films().select(std::vector<Index>{0, 50, 130, 240}); }

}  // namespace

TEST_CASE("the latent crosses pinch-off without a jump, and bodies decode separately", "[droplets][slow]") {
  std::vector<double> ratios;
  for (const TopologyStep& step : topology_steps(droplet_model(), unseen_films(), unseen_films()))
    ratios.push_back(step.over_around);
  REQUIRE(ratios.size() >= 4);
  CHECK(core::median(ratios) < 3);
  CHECK(core::mean(ratios) < 4);  // The README states the mean, of a model that has trained seven times as long.
  const Shapes back = droplet_model().decode(droplet_model().encode(unseen_films()));
  const auto right = std::ranges::count_if(core::iota(back.size()),
                                           [&](Index i) { return back[i].bodies() == unseen_films()[i].bodies(); });
  CHECK(right > 0.9 * back.size());
  const std::map<std::string, double>& figures = droplet_model().summary.figures;
  CHECK(1 - figures.at("iou_mean") < (1 - figures.at("pca_xy_iou_mean")) / 2);
}

TEST_CASE("a far stray does not move the drop's code", "[droplets][slow]") {
  const Shapes clean = unseen_films().select(std::vector<Index>{10, 60, 300});
  const geometry::Point place =
      GENERATE(geometry::Point(2000, 0), geometry::Point(0, 700), geometry::Point(-500, -400));
  Shapes dusty;
  for (Index i = 0; i < clean.size(); ++i) {
    Shape shape(clean[i]);
    shape.add_body(ellipse(6, 6, centroid(shape) + place, 20));
    dusty.add(shape);
  }
  const Codes codes = droplet_model().encode(dusty);
  CHECK(codes.z == droplet_model().encode(clean).z);
  CHECK(std::ranges::min(codes.distances) > 0.2);
}

TEST_CASE("the default path passes through the frames, and beats the great circle between far ones",
          "[droplets][slow]") {
  const Shapes frames = sparse_film();
  CHECK(std::ranges::min(ious(interpolate(droplet_model(), frames, upsample(frames, 1)), frames)) > 0.97);

  const auto error = [](const Model& model, Scheme scheme) {
    return run_protocol(model, unseen_films(), unseen_films(), {.every = 60}, {scheme})[0].geodesic;
  };
  const double circle = error(droplet_model(), Scheme::great_circle);
  CHECK(error(droplet_model(), Scheme::corpus) < 0.7 * circle);
  Model timeless = droplet_model();
  timeless.bridge.reset();
  CHECK(error(timeless, Scheme::corpus) < circle);
}

TEST_CASE("a model of another family still passes through frames of several bodies", "[droplets][slow]") {
  const Model stranger = fit(blobs(50), recipe("pod"));
  Index last = 240;  // Of the first film that ends in pieces.
  while (unseen_films()[last].bodies() == 1 && last + 241 < unseen_films().size()) last += 241;
  const Shapes frames = unseen_films().select(std::vector<Index>{last - 8, last - 4, last});
  REQUIRE(frames[1].bodies() > 1);
  const Shapes path = interpolate(stranger, frames.select(std::vector<Index>{0, 2}), {frames.time});
  CHECK(path[1].bodies() == frames[1].bodies());
  CHECK(std::ranges::min(ious(path, frames)) > 0.9);
}

TEST_CASE("every scheme runs under every protocol", "[droplets][slow]") {
  std::vector<Index> every_tenth;
  for (Index i = 0; i < 241; i += 10) every_tenth.push_back(i);
  const Shapes film = unseen_films().select(every_tenth);
  const auto scheme = static_cast<Scheme>(GENERATE(0, 1, 2, 3, 4, 5, 6, 7));
  for (const auto& [protocol, frames] :
       {std::pair(Protocol::held_out, 12), {Protocol::leave_one_out, 23}, {Protocol::adjacent, 48}}) {
    const auto errors = run_protocol(droplet_model(), film, film, {protocol, 2}, {scheme});
    CHECK(errors[0].frames == frames);
    CHECK(errors[1].frames + errors[2].frames + errors[3].frames == frames);
    CHECK(errors[0].geodesic < 0.25);
  }
}

TEST_CASE("conservation holds the volume of noisy frames", "[droplets][slow]") {
  const Shapes frames = jet::photograph(sparse_film(), {.noise = 1.0}, 0);
  const Shapes path = interpolate(droplet_model(), frames, upsample(frames, 10), {.conserve = Conserve::volume});
  const double volume = geometry::revolved_volume(unseen_films()[0], {1, 0}).amount;
  for (Index i = 0; i < path.size(); ++i)
    CHECK_THAT(geometry::revolved_volume(path[i], {1, 0}).amount / volume, near(1.0, 0.02));
}

TEST_CASE("a drop that falls along y keeps its volume about y, though the corpus flew along x", "[droplets][slow]") {
  Shapes frames = sparse_film();
  frames.axis.reset();
  geometry::transform(frames.points, {0, 0}, 1.0, std::numbers::pi / 2, {0, 0});
  const Shapes path = interpolate(droplet_model(), frames, upsample(frames, 1), {.conserve = Conserve::volume});
  CHECK(std::ranges::min(ious(path, frames)) > 0.95);
  CHECK(path.parameters == frames.parameters);
}

TEST_CASE("times outside the span are refused unless asked for, and rows keep their order", "[droplets][slow]") {
  const Shapes frames = sparse_film();
  const Moments moments{{160, 20}};
  CHECK_THROWS_WITH(interpolate(droplet_model(), frames, moments), mentions("time 160 lies outside"));
  const Shapes path = interpolate(droplet_model(), frames, moments, {.extrapolate = true});
  CHECK(path.time == moments.time);
  CHECK(centroid(path[0]).x() > centroid(frames[3]).x());
}

TEST_CASE("prediction is calibrated, and flags what lies outside the campaign", "[droplets][slow]") {
  const Shapes truth = jet::simulate(jet::plan_campaign({.frames = 300, .frames_per_shot = 5, .seed = 2}));
  Matrix settings = parameters_with_time(truth);
  settings(0, 0) = -150;
  const Prediction prediction = predict(droplet_model(), settings);
  const std::vector<double> overlaps = ious(prediction.shapes, truth, true);
  CHECK(core::median(overlaps) > 0.85);
  const auto covered =
      std::ranges::count_if(core::iota(300), [&](Index i) { return 1 - overlaps[i] <= prediction.errors[i]; });
  CHECK_THAT(static_cast<double>(covered) / 300, near(0.9, 0.07));
  CHECK(core::median(prediction.errors) < 4 * (1 - core::median(overlaps)));  // A bound of 1 covers all, and is no use.
  CHECK(prediction.outside[0]);
  CHECK(std::count(prediction.outside.begin(), prediction.outside.end(), true) < 100);
}

TEST_CASE("parameters' units and constant columns make no difference", "[droplets][slow]") {
  Shapes shapes = small_campaign().select(core::iota(600));
  const std::string predictor = GENERATE("network", "kriging");
  const auto predicted = [&] {
    const Model model = fit(shapes, parse_options("recipe=pod bridge-effort=0 map-effort=0.05 predictor=" + predictor));
    return predict(model, parameters_with_time(shapes).topRows(20)).shapes;
  };
  const Shapes before = predicted();
  shapes.parameters.col(0) *= 1e-8;
  shapes.parameters.col(2).array() -= 1e4;  // A voltage, which is not positive, and so has no logarithm to lose.
  shapes.parameters.conservativeResize(Eigen::NoChange, 9);
  shapes.parameters.col(8).setConstant(7);
  shapes.parameter_names.emplace_back("constant");
  CHECK((predicted().points == before.points));
}

TEST_CASE("designed settings keep their bounds, differ, and give the target in the solver", "[droplets][slow]") {
  const Shape target(unseen_films()[40]);
  const Design found = design(droplet_model(), target, {.bounds = {{"w2", 12, 12}, {"V3", -20, -10}}, .count = 3});
  REQUIRE(found.parameters.rows() == 3);
  CHECK(std::ranges::is_sorted(found.iou, std::greater<>()));
  CHECK((found.parameters.col(4).array() == 12).all());
  CHECK(((found.parameters.col(2).array() + 15).abs() <= 5).all());
  jet::Shot shot{.times = {found.parameters(0, 8)}};
  std::copy_n(found.parameters.data(), 8, shot.waveform.begin());
  Shapes wanted;
  wanted.add(target);
  CHECK(ious(jet::simulate(std::span(&shot, 1)), wanted, true)[0] > 0.85);
  CHECK_THROWS_WITH(design(droplet_model(), target, {.bounds = {{"V9", 0, 1}}}), mentions("'V9' is not one of"));
}
