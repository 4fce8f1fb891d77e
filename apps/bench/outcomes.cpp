// The checks of docs/sweeps.md: predicted outcomes, suggested runs, and designs that are put through the solver.

#include <shrom/core/random.hpp>
#include <shrom/sweep.hpp>

#include "benchmarks.hpp"
#include "cli/inputs.hpp"
#include "jet/campaign.hpp"

namespace shrom::cli {
namespace {

using Waveforms = std::vector<jet::Waveform>;

/// Films of 30 evenly spaced frames.
Shapes film_waveforms(const Waveforms& waveforms, int threads) {
  std::vector<jet::Shot> shots = jet::plan_campaign({.frames = 30 * std::ssize(waveforms), .filmed = true});
  for (std::size_t s = 0; s < shots.size(); ++s) shots[s].waveform = waveforms[s];
  return jet::simulate(shots, jet::default_ohnesorge, {threads});
}

Outcomes outcomes_in(const Shapes& shapes, int threads) {
  std::optional<Outcomes> outcomes = record_outcomes(shapes, {threads});
  if (!outcomes) refuse("the shapes are no campaign of five runs or more");
  return std::move(*outcomes);
}

/// Of twenty Latin hypercubes, the one whose two closest shots are furthest apart.
Waveforms space_filling_waveforms(Index count, Index seed) {
  const Index width = std::ssize(jet::lowest);
  core::Random random(seed, "hypercube", count);
  Matrix best;
  double widest = -1.0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    Matrix parts(count, width);
    std::vector<Index> strata = core::iota(count);
    for (Index p = 0; p < width; ++p) {
      random.shuffle(strata);
      for (Index i = 0; i < count; ++i)
        parts(i, p) = (static_cast<double>(strata[i]) + random.uniform()) / static_cast<double>(count);
    }
    double closest = HUGE_VAL;
    for (Index i = 1; i < count; ++i)
      closest = std::min(closest, (parts.topRows(i).rowwise() - parts.row(i)).rowwise().norm().minCoeff());
    if (closest > widest) best = parts;
    widest = std::max(widest, closest);
  }
  Waveforms waveforms(count);
  for (Index i = 0; i < count; ++i) {
    for (Index p = 0; p < width; ++p) waveforms[i][p] = std::lerp(jet::lowest[p], jet::highest[p], best(i, p));
  }
  return waveforms;
}

void append_waveforms(const io::Columns& table, Waveforms& waveforms) {
  for (Index i = 0; i < table.rows(); ++i) {
    jet::Waveform& waveform = waveforms.emplace_back();
    for (std::size_t p = 0; p < waveform.size(); ++p) waveform[p] = table.numbers(jet::parameter_names[p])[i];
  }
}

void run_outcomes(Call& call) {
  Index folds = 1000;
  Inputs inputs;
  const auto paths =
      call.parse({{"Options", {option("folds", folds, {2}, "at most one for each run")}}, inputs.options()}, 1);
  const int threads = call.execution().threads;
  const Outcomes outcomes = outcomes_in(inputs.read(call, paths), threads);
  for (const auto& [name, value] : cross_validate(outcomes, folds, threads)) call.json.set(name, value);
  call.json.set("fit_scores_seconds", seconds_of([&] { (void)cross_validate(outcomes, 0, threads); }));
  call.json.set("sweep_seconds", seconds_of([&] { (void)sweep(outcomes, {}, {threads}); }));
  conclude(call);
}

void run_suggested(Call& call) {
  Index first = 20;
  Index total = 40;
  Index batch = 5;
  Index draws = 12;
  Index seed = 0;
  call.parse({{"Options",
               {option("first", first, {5, 300}, "space-filling shots to begin with"),
                option("total", total, {5, 150}, "shots, with the suggested ones"),
                option("batch", batch, {1, 100}, "shots suggested at a time"),
                option("draws", draws, {1, 1000}, "of the whole experiment"),
                option("seed", seed, {0}, "of the first draw")}}},
             0);
  const int threads = call.execution().threads;
  const Shapes unseen = film_waveforms(space_filling_waveforms(300, unseen_seed), threads);
  const auto outcomes_of_shots = [&](const Waveforms& shots) {
    return outcomes_in(film_waveforms(shots, threads), threads);
  };
  const auto share_wrong = [&](const Waveforms& shots) {
    return 1 - figure(score_outcomes(outcomes_of_shots(shots), unseen, {threads}), "outcome_has_satellites_right");
  };
  std::map<std::string, std::vector<double>> wrong;
  for (Index draw = seed; draw < seed + draws; ++draw) {
    Waveforms shots = space_filling_waveforms(first, draw);
    while (std::ssize(shots) < total) {
      const SweepOptions options{.nodes = 2, .suggest = std::min(batch, total - std::ssize(shots))};
      append_waveforms(sweep(outcomes_of_shots(shots), options, {threads}).suggestions, shots);
    }
    wrong["suggested"].push_back(share_wrong(shots));
    wrong["as_many_space_filling"].push_back(share_wrong(space_filling_waveforms(total, draw)));
    wrong["twice_as_many_space_filling"].push_back(share_wrong(space_filling_waveforms(2 * total, draw)));
  }
  for (const auto& [name, shares] : wrong) call.json.set(name + "_wrong", core::mean(shares)).set(name, shares);
  conclude(call);
}

/// Some wants, and whether a run's quantities meet them.
struct WantCase {
  std::string wants;
  std::function<bool(const Figures&)> holds;
};

/// A run's quantities, with the main drop's at the last time.
Figures quantities_of_run(const Outcomes& outcomes, Index run) {
  Figures figures;
  const Index names = std::ssize(outcomes.drop_names);
  for (Index q = 0; q < names; ++q) figures[outcomes.drop_names[q]] = outcomes.drop_values.rightCols(names)(run, q);
  for (Index q = 0; q < outcomes.run_values.cols(); ++q) figures[outcomes.run_names[q]] = outcomes.run_values(run, q);
  return figures;
}

void run_wants(Call& call) {
  Index shots = 40;
  Index draws = 12;
  Index seed = 0;
  call.parse({{"Options",
               {option("shots", shots, {5, 300}, "to learn from"), option("draws", draws, {1, 1000}, "of those"),
                option("seed", seed, {0}, "of the first draw")}}},
             0);
  const int threads = call.execution().threads;
  const auto has_volume = [](const Figures& run) { return std::abs(run.at("volume") / 115'000 - 1) <= 0.02; };
  const std::vector<WantCase> cases{
      {"satellites=0", [](const Figures& run) { return run.at("satellites") == 0; }},
      {"satellites=0,speed=max", [](const Figures& run) { return run.at("satellites") == 0; }},
      {"volume=115000", has_volume},
      {"volume=115000,speed=max", has_volume},
      {"satellites=0,volume=115000,speed=max",
       [&](const Figures& run) { return run.at("satellites") == 0 && has_volume(run); }},
      {"final_satellites=0,speed>=4",
       [](const Figures& run) { return run.at("final_satellites") == 0 && run.at("speed") >= 4; }},
      {"breakup_time<=58,volume=max", [](const Figures& run) { return run.at("breakup_time") <= 58; }}};

  std::map<std::string, std::vector<double>> held;
  std::map<std::string, std::vector<double>> chances;
  for (Index draw = seed; draw < seed + draws; ++draw) {
    const Outcomes known = outcomes_in(film_waveforms(space_filling_waveforms(shots, draw), threads), threads);
    for (const WantCase& wanted : cases) {
      DesignOptions options;
      set_option(options_of(options), "want", wanted.wants);
      const io::Columns designed = design(known, options, {threads});
      Waveforms waveforms;
      append_waveforms(designed, waveforms);
      const Outcomes truth = outcomes_in(film_waveforms(waveforms, threads), threads);
      for (Index r = 0; r < truth.runs(); ++r) {
        for (const std::string& key : {wanted.wants, std::string("all")}) {
          held[key].push_back(wanted.holds(quantities_of_run(truth, r)) ? 1.0 : 0.0);
          chances[key].push_back(designed.numbers("chance")[r]);
        }
      }
    }
  }
  for (const auto& [key, values] : held)
    call.json.set(key, Json().set("held", core::mean(values)).set("chance", core::mean(chances[key])));
  conclude(call);
}

}  // namespace

const Command outcomes_command{"outcomes", "CAMPAIGN [--folds N]", "cross-validate a campaign's predicted outcomes",
                               "Each run is left out in turn, and everything is fitted anew. Also times a sweep.",
                               run_outcomes};
const Command suggested_command{
    "suggested", "[--first N] [--total N]", "compare suggested runs with space-filling ones",
    "By the share of 300 other shots whose satellites are predicted wrongly.", run_suggested};
const Command wants_command{"wants", "[--shots N]", "put designed settings through the solver",
                            "For each set of wants, the share of settings that meet it, and their mean chance.",
                            run_wants};

}  // namespace shrom::cli
