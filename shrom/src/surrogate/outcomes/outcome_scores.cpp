#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>

#include "surrogate/outcomes/quantities.hpp"
#include "surrogate/outcomes/record.hpp"

namespace shrom {
namespace {

/// One quantity of one run, predicted without that run.
struct OutcomeTrial {
  std::string name;
  bool is_answer;
  double truth;
  BandedValue predicted;  ///< For an answer, its chance.
  double plain;           ///< The mean of the known runs.
};

/// The quantities that engineers report, where they vary from run to run.
std::vector<Quantity> scored_quantities(const Outcomes& outcomes) {
  constexpr std::array names{"breaks",           "has_satellites", "rebounds", "breakup_time",
                             "satellite_volume", "max_spread",     "volume",   "speed"};
  std::vector<Quantity> quantities = quantities_of(outcomes, outcomes.times.back());
  std::erase_if(quantities, [&](const Quantity& quantity) {
    return std::ranges::count(names, quantity.name) == 0 || quantity.range() == 0.0;
  });
  return quantities;
}

/// A number that may be missing is tried on the runs that have it, whatever its gate says: that has its own score.
std::vector<OutcomeTrial> try_on_runs(const Outcomes& known, std::vector<Quantity> quantities,
                                      const MatrixView& settings, std::span<const Quantity> truths, int threads) {
  const QuantityPredictor predictor(known, std::move(quantities), threads);
  std::vector<OutcomeTrial> trials;
  for (Index r = 0; r < settings.rows(); ++r) {
    const std::vector<QuantityBelief> beliefs = predictor(settings.row(r));
    for (std::size_t q = 0; q < beliefs.size(); ++q) {
      const Quantity& quantity = predictor.quantities()[q];
      const auto truth = std::ranges::find(truths, quantity.name, &Quantity::name);
      if (truth == truths.end() || std::isnan(truth->values[r])) continue;
      const bool is_answer = quantity.kind == Quantity::Kind::answer;
      BandedValue predicted =
          quantity.absent == 0 ? band_of(quantity, beliefs[q]) : band_if_present(quantity, beliefs[q].number);
      if (is_answer) predicted.value = beliefs[q].gate_chance;
      const auto is_known = quantity.values.array().isFinite();
      const double mean = is_known.select(quantity.values, 0.0).sum() / static_cast<double>(is_known.count());
      if (std::isfinite(predicted.value))
        trials.push_back({quantity.name, is_answer, truth->values[r], predicted, mean});
    }
  }
  return trials;
}

Figures figures_of_trials(std::span<const OutcomeTrial> trials, Index runs, Index known_runs) {
  std::map<std::string, std::vector<double>> shares;
  std::map<std::string, std::vector<double>> squares;
  for (const auto& [name, is_answer, truth, predicted, plain] : trials) {
    const std::string key = "outcome_" + name;
    if (is_answer) {
      shares[key + "_right"].push_back(std::round(predicted.value) == truth ? 1.0 : 0.0);
      shares[key + "_plain"].push_back(std::round(plain) == truth ? 1.0 : 0.0);
    } else {
      shares[key + "_covered"].push_back(truth >= predicted.low && truth <= predicted.high ? 1.0 : 0.0);
      squares[key + "_error"].push_back(std::pow(predicted.value - truth, 2));
      squares[key + "_plain"].push_back(std::pow(plain - truth, 2));
    }
  }
  if (trials.empty()) return {};
  Figures figures{{"outcome_runs", static_cast<double>(runs)}, {"outcome_known_runs", static_cast<double>(known_runs)}};
  for (const auto& [key, values] : shares) figures[key] = core::mean(values);
  for (const auto& [key, values] : squares) figures[key] = std::sqrt(core::mean(values));
  return figures;
}

std::vector<Quantity> quantities_in_runs(std::vector<Quantity> quantities, const std::vector<Index>& runs) {
  for (Quantity& quantity : quantities) quantity.values = Row(quantity.values(runs));
  return quantities;
}

/// A shape's setting in the space of another campaign. NaN for a parameter that it lacks, or a name that is new.
Row setting_in_space(const ParameterSpace& space, const geometry::Shapes& shapes, Index shape) {
  Row setting = Row::Constant(space.size(), NAN);
  for (Index p = 0; p < space.size(); ++p) {
    const ParameterSpace::Parameter& parameter = space.parameters[p];
    const auto number = std::ranges::find(shapes.parameter_names, parameter.name);
    const auto note = std::ranges::find(shapes.notes, parameter.name, &geometry::Note::name);
    if (parameter.categories.empty() && number != shapes.parameter_names.end()) {
      setting[p] = shapes.parameters(shape, number - shapes.parameter_names.begin());
    } else if (note != shapes.notes.end()) {
      const auto name = std::ranges::find(parameter.categories, note->values[shape]);
      if (name != parameter.categories.end()) setting[p] = static_cast<double>(name - parameter.categories.begin());
    }
  }
  return setting;
}

Runs runs_at_new_settings(const Outcomes& known, const geometry::Shapes& shapes) {
  Runs runs{known.space};
  std::vector<Row> settings;
  for (std::vector<Index>& frames : find_runs(shapes, core::iota(shapes.size())).frames) {
    const Row setting = setting_in_space(known.space, shapes, frames[0]);
    if (setting.hasNaN() || (known.settings.rowwise() - setting).rowwise().squaredNorm().minCoeff() == 0.0) continue;
    settings.push_back(setting);
    runs.frames.push_back(std::move(frames));
  }
  runs.settings.resize(std::ssize(settings), known.space.size());
  for (Index r = 0; r < runs.settings.rows(); ++r) runs.settings.row(r) = settings[r];
  return runs;
}

}  // namespace

Figures cross_validate(const Outcomes& outcomes, Index folds, int threads) {
  constexpr Index usual_folds = 5;
  constexpr Index many_runs =
      60;  // With twice as many, one split is enough: so many to learn from, and the rest to score.
  require(folds == 0 || folds >= 2, "cross-validation takes two folds or more, not ", folds);
  const Index runs = outcomes.runs();
  const bool splits_once = folds == 0 && runs >= 2 * many_runs;
  folds = splits_once ? 1 : std::min(runs, folds > 0 ? folds : usual_folds);
  std::vector<Index> order = core::iota(runs);
  core::Random(0, "outcome folds").shuffle(order);
  const Index scored = splits_once ? runs - many_runs : runs;
  const std::vector<Quantity> quantities = scored_quantities(outcomes);

  std::vector<std::vector<OutcomeTrial>> trials(folds);
  core::parallel_for(folds, threads, [&](Index fold) {
    std::vector<Index> known;
    std::vector<Index> left_out;
    for (Index k = 0; k < runs; ++k) (k < scored && k % folds == fold ? left_out : known).push_back(order[k]);
    trials[fold] =
        try_on_runs(outcomes.select(known), quantities_in_runs(quantities, known),
                    select_rows(outcomes.settings, left_out), quantities_in_runs(quantities, left_out), threads);
  });
  std::vector<OutcomeTrial> all;
  for (const std::vector<OutcomeTrial>& part : trials) all.insert(all.end(), part.begin(), part.end());
  return figures_of_trials(all, scored, runs - scored / folds);
}

Figures score_outcomes(const Outcomes& known, const geometry::Shapes& shapes, const Execution& execution) {
  Runs runs = affordable_runs(runs_at_new_settings(known, shapes));
  // Stray frames of runs say nothing of what happened in a whole film.
  if (runs.frames.empty() || (known.times.size() > 1 &&
                              std::ranges::all_of(runs.frames, [](const auto& frames) { return frames.size() < 2; })))
    return {};
  const Outcomes truth = measure_runs(shapes, runs, {known.times.back()}, execution);
  const std::vector<OutcomeTrial> trials = try_on_runs(known, scored_quantities(known), truth.settings,
                                                       quantities_of(truth, truth.times[0]), execution.threads);
  return figures_of_trials(trials, truth.runs(), known.runs());
}

}  // namespace shrom
