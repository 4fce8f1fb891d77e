#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/shrom.hpp>

#include "benchmarks.hpp"
#include "cli/inputs.hpp"

namespace shrom::cli {
namespace {

/// How the bounds of one model held on other runs.
struct Coverage {
  double share;
  double error;
  double bound;
};

Coverage coverage_of(const Shapes& made, std::span<const double> bounds, const Shapes& truth, int threads) {
  std::vector<double> errors = ious(made, truth, true, threads);
  std::vector<double> held;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    errors[i] = 1 - errors[i];
    held.push_back(errors[i] <= bounds[i] ? 1.0 : 0.0);
  }
  return {core::mean(held), core::mean(errors), core::mean(bounds)};
}

/// Every fifth frame from the one at `part` of the way on.
std::vector<Index> scored_frames(const std::vector<Index>& run, double part) {
  std::vector<Index> frames;
  for (auto k = static_cast<std::size_t>(part * static_cast<double>(run.size())); k < run.size(); k += 5)
    frames.push_back(run[k]);
  return frames;
}

Coverage try_predictions(const Model& model, const Shapes& all, std::span<const std::vector<Index>> others,
                         int threads) {
  std::vector<Index> rows;
  for (const std::vector<Index>& run : others) std::ranges::copy(scored_frames(run, 0.04), std::back_inserter(rows));
  const Shapes truth = all.select(rows);
  const Prediction prediction = predict(model, parameters_with_time(truth), {threads});
  return coverage_of(prediction.shapes, prediction.errors, truth, threads);
}

/// From the first third, without the parameters.
Coverage try_forecasts(const Model& model, const Shapes& all, std::span<const std::vector<Index>> others, int threads) {
  std::vector<Index> begun_rows;
  std::vector<Index> rows;
  for (const std::vector<Index>& run : others) {
    begun_rows.insert(begun_rows.end(), run.begin(), run.begin() + std::ssize(run) / 3);
    std::ranges::copy(scored_frames(run, 0.35), std::back_inserter(rows));
  }
  Shapes begun = all.select(begun_rows);
  begun.parameter_names.clear();
  const Shapes truth = all.select(rows);
  const Forecast result = forecast(model, begun, {truth.time, truth.sequence}, {threads});
  return coverage_of(result.shapes, result.errors, truth, threads);
}

void run_bounds(Call& call) {
  constexpr std::size_t most_scored = 20;
  Inputs inputs;
  Index runs = 10;
  Index draws = 20;
  bool forecasts = false;
  const auto paths = call.parse({{"Options",
                                  {option("runs", runs, {5}, "to learn from"), option("draws", draws, {1}, "of them"),
                                   option("forecast", forecasts, "score forecasts, and not predictions")}},
                                 inputs.options()},
                                1);
  const Shapes all = inputs.read(call, paths);
  const std::vector<std::vector<Index>> sequences = all.sequences();
  require(std::ssize(sequences) > runs, "there are only ", sequences.size(), " runs");
  const int threads = call.execution().threads;
  // The latent and the networks have no part in kriging, so they are made as cheaply as can be.
  const FitOptions options = parse_options("recipe=pod points=64 bridge-effort=0 map-effort=0.001 predictor=kriging");

  std::vector<double> shares;
  std::vector<double> errors;
  std::vector<double> bounds;
  for (Index draw = 0; draw < draws; ++draw) {
    const std::vector<Index> drawn = core::Random(draw, "runs to learn from").sample(std::ssize(sequences), runs);
    std::vector<Index> rows;
    std::vector<std::vector<Index>> others;
    for (Index r = 0; r < std::ssize(sequences); ++r) {
      const bool is_drawn = std::ranges::count(drawn, r) > 0;
      if (is_drawn) rows.insert(rows.end(), sequences[r].begin(), sequences[r].end());
      if (!is_drawn && others.size() < most_scored) others.push_back(sequences[r]);
    }
    const Model model = fit(all.select(rows), options, {{threads}});
    const Coverage found = (forecasts ? try_forecasts : try_predictions)(model, all, others, threads);
    shares.push_back(found.share);
    errors.push_back(found.error);
    bounds.push_back(found.bound);
  }
  const auto poor = std::ranges::count_if(shares, [](double share) { return share < 0.75; });
  call.json.set("coverage", shares).set("error", errors).set("bound", bounds);
  call.say(text(runs, " runs: the bound covers ", brief(100 * core::mean(shares)), "% on average, at least ",
                brief(100 * std::ranges::min(shares)), "%, and under 75% in ", poor, " of ", draws,
                " draws. Mean error ", brief(core::mean(errors)), ", mean bound ", brief(core::mean(bounds)), "."));
}

}  // namespace

const Command bounds_command{
    "bounds", "CAMPAIGN [--runs N] [--draws N] [--forecast]", "how often the error bound holds on other runs",
    "Fits to random draws of a campaign's runs, and scores up to 20 of the others.", run_bounds};

}  // namespace shrom::cli
