#include <shrom/core/statistics.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry/revolution.hpp>
#include <shrom/geometry/symmetry.hpp>
#include <shrom/shrom.hpp>

#include "shrom/c/both_sides.hpp"

namespace {

using shrom::Index;
using shrom::Shape;
using shrom::Shapes;

/// A spheroid of the given radius's volume, which flies along its axis while it swings and comes to rest.
Shape swinging_drop(double radius, double viscosity, double time, double stiffness = 1.0) {
  const double stretch = std::exp(0.5 * std::exp(-viscosity * time) * std::cos(stiffness * time / radius));
  return Shape(ellipse(radius * stretch, radius / std::sqrt(stretch), {time * radius / 2, 0}, 96));
}

double volume_of(shrom::ShapeView shape) { return shrom::geometry::revolved_volume(shape, {1, 0}).amount; }

/// Runs of 21 frames. With `inks`, every other one is stiffer, and only a column of text says so.
Shapes swinging_runs(Index runs, std::uint64_t seed = 0, bool inks = false) {
  constexpr Index frames = 21;
  shrom::core::Random random(seed, "swinging runs");
  Shapes shapes;
  shapes.axis = {{0, 0}, {1, 0}};
  shapes.parameter_names = {"radius", "viscosity"};
  shapes.parameters.resize(runs * frames, 2);
  if (inks) shapes.notes = {{"ink"}};
  for (Index run = 0; run < runs; ++run) {
    const double radius = random.uniform(1, 1.4);
    const double viscosity = std::exp(random.uniform(-4, -0.5));
    const bool is_stiff = inks && run % 2 == 1;
    for (Index k = 0; k < frames; ++k) {
      const double time = 0.3 * static_cast<double>(k);
      shapes.parameters.row(shapes.size()) << radius, viscosity;
      shapes.add(swinging_drop(radius, viscosity, time, is_stiff ? 1.6 : 1.0));
      shapes.time.push_back(time);
      shapes.sequence.push_back(shrom::text("run", run));
      if (inks) shapes.notes[0].values.emplace_back(is_stiff ? "Water" : "Oil");
    }
  }
  return shapes;
}

shrom::Model kriged(const Shapes& runs, int threads = 0) {
  return shrom::fit(runs, shrom::parse_options("recipe=pod points=48 bridge-effort=0 map-effort=0.01"), {{threads}});
}

const shrom::Model& swinging_model() {
  static const shrom::Model model = kriged(swinging_runs(16));
  return model;
}

double mean_iou(const Shapes& a, const Shapes& b) { return shrom::core::mean(shrom::ious(a, b)); }

}  // namespace

TEST_CASE("sixteen runs predict others in place, with their volume, symmetry and bound", "[kriging]") {
  const Shapes truth = swinging_runs(12, 1);
  const shrom::Prediction prediction = predict(swinging_model(), shrom::parameters_with_time(truth));
  CHECK(mean_iou(prediction.shapes, truth) > 0.98);
  CHECK(prediction.runs == 16);
  CHECK(swinging_model().parameters.parameters[1].logarithmic);

  const std::vector<double> aligned = shrom::ious(prediction.shapes, truth, true);
  std::vector<double> held;
  for (Index i = 0; i < truth.size(); ++i) {
    CHECK_THAT(volume_of(prediction.shapes[i]) / volume_of(prediction.shapes[i - i % 21]), near(1, 1e-6));
    CHECK_THAT(volume_of(prediction.shapes[i]) / volume_of(truth[i]), near(1, 0.01));
    CHECK(shrom::geometry::asymmetry(prediction.shapes[i], {{0, 0}, {1, 0}}) < 1e-3);
    held.push_back(1 - aligned[i] <= prediction.errors[i] ? 1 : 0);
  }
  CHECK(shrom::core::mean(held) > 0.8);
  CHECK(shrom::core::median(prediction.errors) < 0.05);
}

TEST_CASE("five runs are enough, and their bound is wider", "[kriging]") {
  const Shapes truth = swinging_runs(6, 1);
  const shrom::Prediction few = predict(kriged(swinging_runs(5)), shrom::parameters_with_time(truth));
  CHECK(mean_iou(few.shapes, truth) > 0.9);
  CHECK(shrom::core::mean(few.errors) >
        2 * shrom::core::mean(predict(swinging_model(), shrom::parameters_with_time(truth)).errors));
}

TEST_CASE("a model of runs has the same bytes on any number of threads, and answers alike from its file", "[kriging]") {
  CHECK((saved_bytes(kriged(swinging_runs(16), 1)) == saved_bytes(swinging_model())));
  const ScratchFolder folder;
  swinging_model().save(folder / "runs.shrom");
  const shrom::Model loaded = shrom::Model::load(folder / "runs.shrom");
  const shrom::Matrix asked{{1.2, 0.1, 2.05}, {1.2, 0.1, 9.0}};
  const shrom::Prediction before = predict(swinging_model(), asked);
  const shrom::Prediction after = predict(loaded, asked);
  CHECK(after.shapes.points == before.shapes.points);
  CHECK(after.errors == before.errors);
  CHECK(after.outside == std::vector{false, true});
}

TEST_CASE("a column of names is a category", "[kriging]") {
  const shrom::Model model = kriged(swinging_runs(24, 0, true));
  const ScratchFolder folder;
  const auto table = folder.write("asked.csv", "Ink,radius,viscosity,time\nwater,1.2,0.05,2.4\nOil,1.2,0.05,2.4\n");
  const Shapes predicted = predict(model, read_settings(table, model)).shapes;
  CHECK(shrom::geometry::iou(predicted[0], swinging_drop(1.2, 0.05, 2.4, 1.6)) > 0.96);
  CHECK(shrom::geometry::iou(predicted[1], swinging_drop(1.2, 0.05, 2.4)) > 0.96);
  CHECK(predicted.notes.at(0).values == std::vector<std::string>{"Water", "Oil"});
  CHECK_THROWS_WITH(read_settings(folder.write("odd.csv", "ink,radius,viscosity,time\nwine,1,1,1\n"), model),
                    mentions("line 2") && mentions("Oil|Water"));
}

TEST_CASE("a predicted drop breaks up, and sits on its wall, as the runs do", "[kriging]") {
  // A planar cap that sheds a drop once time exceeds its parameter.
  const auto state = [](double delay, double time) {
    Shape shape = shrom::geometry::clip(Shape(ellipse(1.5, 1, {0, 0.3})), {{0, 0}, {1, 0}});
    if (time > delay) shape.add_body(ellipse(0.4, 0.4, {0, 1.9 + time - delay}, 48));
    return shape;
  };
  Shapes runs;
  runs.walls = {{{0, 0}, {1, 0}}};
  runs.parameter_names = {"delay"};
  runs.parameters.resize(Index{9} * 16, 1);
  for (Index i = 0; i < runs.parameters.rows(); ++i) {
    const Index run = i / 16;
    runs.parameters(i, 0) = 1 + 0.1 * static_cast<double>(run);
    runs.time.push_back(0.2 * static_cast<double>(i % 16));
    runs.add(state(runs.parameters(i, 0), runs.time.back()));
  }
  const Shapes predicted = predict(kriged(runs), shrom::Matrix{{1.35, 0.6}, {1.35, 2.6}}).shapes;
  CHECK(predicted[0].bodies() == 1);
  CHECK(predicted[1].bodies() == 2);
  CHECK(shrom::geometry::iou(predicted[1], state(1.35, 2.6)) > 0.95);
  CHECK(shrom::geometry::bounds(predicted.points).low.y() == 0.0);
  CHECK_THAT(shrom::measure(predicted).bodies.numbers("contact_width")[0], near(3 * std::sqrt(1 - 0.09), 0.3));
}

TEST_CASE("design finds the setting of a kriged shape", "[kriging]") {
  const shrom::Design found = design(swinging_model(), swinging_drop(1.25, 0.1, 3.0),
                                     {.bounds = {{"time", 3, 3}}, .count = 1, .starts = 24, .steps = 40});
  CHECK_THAT(found.parameters(0, 0), near(1.25, 0.02));
  CHECK_THAT(found.parameters(0, 1), near(0.1, 0.03));
}

TEST_CASE("a forecast continues a run from its first third, and tells its parameters", "[forecast]") {
  const Shapes whole = swinging_runs(3, 2);
  std::vector<Index> first_rows;
  std::vector<Index> later_rows;
  for (Index i = 0; i < whole.size(); ++i) (i % 21 < 7 ? first_rows : later_rows).push_back(i);
  Shapes begun = whole.select(first_rows);
  if (GENERATE(false, true)) begun.parameter_names.clear();
  const Shapes truth = whole.select(later_rows);

  const shrom::Forecast result = forecast(swinging_model(), begun);
  REQUIRE(result.shapes.size() == truth.size());
  CHECK(result.shapes.sequence == truth.sequence);
  CHECK(mean_iou(result.shapes, truth) > 0.97);
  CHECK_THAT(volume_of(result.shapes[13]) / volume_of(begun[6]), near(1, 1e-3));
  CHECK_THAT(result.parameters.numbers("radius")[0], near(whole.parameters(0, 0), 0.01));
  CHECK_THAT(std::log(result.parameters.numbers("viscosity")[0] / whole.parameters(0, 1)), near(0, 0.3));
}

TEST_CASE("a forecast marks times beyond the corpus, keeps the past, and names what it cannot go on from",
          "[forecast]") {
  Shapes begun = swinging_runs(1).select(shrom::core::iota(5));  // Its parameters lie in the sampled range.
  const shrom::Forecast result = forecast(swinging_model(), begun, {{0.3, 5.0, 7.0}});
  CHECK(std::ranges::equal(result.shapes[0].all_points(), begun[1].all_points()));
  CHECK(result.outside == std::vector{false, false, true});

  const ScratchFolder folder;
  OwnedModel model;
  OwnedShapes set;
  OwnedShapes continued;
  swinging_model().save(folder / "runs.shrom");
  shrom::io::write_shapes(folder / "begun.npz", begun);
  succeeds(shrom_model_load((folder / "runs.shrom").c_str(), &model.handle));
  succeeds(shrom_shapes_read((folder / "begun.npz").c_str(), &set.handle));
  succeeds(shrom_forecast(model, set, result.shapes.time.data(), 3, nullptr, &continued.handle, nullptr));
  CHECK(same_outlines(continued, result.shapes));

  CHECK(forecast(swinging_model(), begun.select(shrom::core::iota(1)), {{1.0}}).shapes[0].bodies() == 1);
  CHECK_THROWS_WITH(forecast(kriged(swinging_runs(4)), begun), mentions("five or more runs"));
  for (shrom::geometry::Point& point : begun.points) point *= 1000;
  CHECK_THROWS_WITH(forecast(swinging_model(), begun), mentions("units"));
  for (double& time : begun.time) time += 100;
  CHECK_THROWS_WITH(forecast(swinging_model(), begun), mentions("lie outside"));
}

TEST_CASE("a restart's repeated frame, rounding and a column that changes each step lose no run", "[kriging]") {
  const Shapes clean = swinging_runs(6);
  std::vector<Index> rows = shrom::core::iota(clean.size());
  rows.push_back(5);
  Shapes untidy = clean.select(rows);
  untidy.parameter_names.emplace_back("step");
  untidy.parameters.conservativeResize(Eigen::NoChange, 3);
  shrom::core::Random random(0, "untidy");
  for (Index i = 0; i < untidy.size(); ++i) {
    untidy.parameters(i, 0) += 1e-7 * random.uniform(-1, 1);
    untidy.parameters(i, 2) = random.uniform(0, 1);
  }
  const shrom::Runs runs = shrom::find_runs(untidy, shrom::core::iota(untidy.size()));
  CHECK(runs.space.names() == clean.parameter_names);
  REQUIRE(runs.frames.size() == 6);
  CHECK(runs.frames[0].size() == 21);
  CHECK(runs.frames[0][5] == clean.size());
  CHECK(runs.remarks.size() == 1);
}

TEST_CASE("where a few runs evaporate, so do the predicted ones near them", "[kriging]") {
  const Shapes runs = swinging_runs(14);
  Index i = 0;
  const auto left_of = [](double radius, double time) { return 1 - std::max(0.0, radius - 1.25) * time / 3; };
  Shapes drying = runs;
  drying.change_outlines([&](shrom::ShapeView) {
    const double radius = runs.parameters(i, 0);
    Shape drop = swinging_drop(radius, runs.parameters(i, 1), runs.time[i]);
    for (auto& point : drop.points) point *= left_of(radius, runs.time[i]);
    ++i;
    return drop;
  });
  const shrom::Prediction prediction = predict(kriged(drying), shrom::parameters_with_time(drying));
  for (Index k = 0; k < drying.size(); ++k)
    CHECK(std::abs(volume_of(prediction.shapes[k]) / volume_of(drying[k]) - 1) < 0.1);
}

TEST_CASE("what lies outside the corpus is marked, by the logarithm and in forecasts too", "[kriging]") {
  const shrom::ParameterSpace::Parameter& viscosity = swinging_model().parameters.parameters[1];
  shrom::Matrix settings(2, 3);
  settings << 1.2, viscosity.low, 1, 1.2, 0.8 * viscosity.low, 1;
  CHECK(predict(swinging_model(), settings).outside == std::vector{false, true});

  const auto is_marked = [](double radius) {
    Shapes begun;
    for (const double time : {0.0, 0.3, 0.6, 0.9}) {
      begun.add(swinging_drop(radius, 0.1, time));
      begun.time.push_back(time);
    }
    return static_cast<bool>(forecast(swinging_model(), begun, {{3.0}}).outside[0]);
  };
  CHECK(!is_marked(1.2));
  CHECK(is_marked(2.0));
}
