#include <shrom/core/random.hpp>
#include <shrom/io/text.hpp>
#include <shrom/sweep.hpp>

#include "surrogate/outcomes/suggestions.hpp"

namespace shrom {
namespace {

using RegimeChances = std::array<double, outcome_names.size()>;

std::vector<Index> swept_parameters(const SearchRegion& region, std::string_view over) {
  std::vector<Index> swept;
  for (const std::string_view name : split(over, ',')) {
    swept.push_back(with_place([] { return "option `over`"; }, [&] { return region.space.find(name); }));
    require(region.is_free(swept.back()), name, " has only one value, so there is no sweep over it");
  }
  require(swept.size() < 2 || (swept.size() == 2 && swept[0] != swept[1]),
          "option `over` takes one parameter or two different ones, not ", over);
  for (Index p = 0; over.empty() && p < region.space.size() && swept.size() < 2; ++p) {
    if (region.is_free(p)) swept.push_back(p);
  }
  require(!swept.empty(), "all parameters are fixed, so there is none to sweep over");
  return swept;
}

/// From end to end, or one for each name of a category.
Index nodes_along(const ParameterSpace::Parameter& parameter, Index nodes) {
  return parameter.categories.empty() ? nodes : static_cast<Index>(parameter.high - parameter.low) + 1;
}

/// The settings of the nodes, with the first swept parameter varying fastest, and the others at their middle.
Matrix sweep_lattice(const SearchRegion& region, std::span<const Index> swept, Index nodes) {
  Index total = 1;
  for (const Index p : swept) total *= nodes_along(region.space.parameters[p], nodes);
  Matrix parts = Matrix::Constant(total, region.space.size(), 0.5);
  Index stride = 1;
  for (const Index p : swept) {
    const Index count = nodes_along(region.space.parameters[p], nodes);
    for (Index i = 0; i < total; ++i)
      parts(i, p) = static_cast<double>(i / stride % count) / static_cast<double>(count - 1);
    stride *= count;
  }
  return region.settings_at(parts);
}

/// From the chances of regime_outcomes. Satellites come of breaking up, and rebound is taken to be independent of both.
RegimeChances regime_chances(const std::function<double(const std::string&)>& chance_of) {
  const double satellites = chance_of("has_satellites");
  const double breaks = std::max(chance_of("breaks"), satellites);
  const double stays = 1 - chance_of("rebounds");
  return {stays * (1 - breaks), stays * (breaks - satellites), stays * satellites, 1 - stays};
}

/// The columns outcome and outcome_chance, from those of the quantities.
io::Columns regime_columns(const io::Columns& predicted) {
  io::Column::Texts names;
  io::Column::Numbers chances;
  for (Index i = 0; i < predicted.rows(); ++i) {
    const RegimeChances regimes = regime_chances([&](const std::string& name) {
      const bool is_known = std::ranges::count(predicted, name + "_chance", &io::Column::name) > 0;
      return is_known ? predicted.numbers(name + "_chance")[i] : 0.0;
    });
    const auto* const likeliest = std::ranges::max_element(regimes);
    names.emplace_back(outcome_names[likeliest - regimes.begin()]);
    chances.push_back(*likeliest);
  }
  return {{"outcome", std::move(names)}, {"outcome_chance", std::move(chances)}};
}

/// Each run's position in outcome_names.
std::vector<double> observed_regimes(std::span<const Quantity> quantities, Index runs) {
  std::vector<double> regimes(runs, 0.0);
  for (std::size_t k = 0; k < regime_outcomes.size(); ++k) {
    const auto found = std::ranges::find(quantities, regime_outcomes[k], &Quantity::name);
    for (Index r = 0; found != quantities.end() && r < runs; ++r) {
      if (found->values[r] == 1) regimes[r] = static_cast<double>(k + 1);
    }
  }
  return regimes;
}

/// The quantity that the option `plot` names, or else the outcomes that make the regimes. While the runs show some
/// boundary, an outcome that has none is of no interest.
std::vector<Quantity> quantities_of_interest(std::vector<Quantity> all, std::string_view plot) {
  if (!plot.empty()) return {with_place([] { return "option `plot`"; }, [&] { return find_quantity(all, plot); })};
  std::erase_if(all, [](const Quantity& quantity) { return std::ranges::count(regime_outcomes, quantity.name) == 0; });
  const auto is_constant = [](const Quantity& quantity) { return quantity.range() == 0.0; };
  if (!std::ranges::all_of(all, is_constant)) std::erase_if(all, is_constant);
  return all;
}

std::vector<std::string> held_parameters(const ParameterSpace& space, std::span<const Index> swept,
                                         const Row& setting) {
  std::vector<std::string> held;
  for (Index p = 0; p < space.size(); ++p) {
    const ParameterSpace::Parameter& parameter = space.parameters[p];
    if (std::ranges::count(swept, p) > 0 || parameter.low == parameter.high) continue;
    const bool is_name = !parameter.categories.empty();
    held.push_back(parameter.name + "=" +
                   (is_name ? parameter.categories[static_cast<std::size_t>(setting[p])] : text(setting[p])));
  }
  return held;
}

}  // namespace

std::vector<Option> options_of(SweepOptions& options) {
  std::vector<Option> all = options_of(options.bounds);
  all.insert(all.begin(), option("over", options.over, "A,B", "one or two parameters [the first two that are free]"));
  all.insert(all.end(), {option("nodes", options.nodes, {2, 500}, "along each of them"),
                         option("plot", options.plot, "QUANTITY", "what to draw, and to suggest runs for [outcome]"),
                         option("suggest", options.suggest, {0, 200}, "name so many runs that would teach it most"),
                         option("seed", options.seed, {0}, "of the candidates for those")});
  return all;
}

const Outcomes& outcomes_of(const Model& model) {
  if (!model.outcomes) {
    refuse("the model knows no outcomes of runs; that takes a fit by this release on five runs or more, with a ",
           "parameter that varies, and without option `map-effort=0`");
  }
  return *model.outcomes;
}

Sweep sweep(const Outcomes& outcomes, const SweepOptions& options, const Execution& execution) {
  require(options.nodes >= 2, "a sweep takes two nodes or more, not ", options.nodes);
  const SearchRegion region(outcomes, options.bounds, execution);
  const std::vector<Index> swept = swept_parameters(region, options.over);
  const std::vector<Quantity> quantities = quantities_of(outcomes, region.time);
  const bool of_regimes = options.plot.empty() || io::lower_case(options.plot) == "outcome";
  const std::vector<Quantity> subjects = quantities_of_interest(quantities, of_regimes ? "" : options.plot);

  // Predict every quantity at every node.
  const Matrix nodes = sweep_lattice(region, swept, options.nodes);
  const io::Columns predicted = QuantityPredictor(outcomes, quantities, execution.threads).table(nodes, execution);
  Sweep result{.map = settings_table(region.space, nodes)};
  std::ranges::copy(regime_columns(predicted), std::back_inserter(result.map));
  std::ranges::copy(predicted, std::back_inserter(result.map));

  Matrix suggested(0, region.space.size());
  if (options.suggest > 0) {
    const QuantityPredictor learner(outcomes, subjects, execution.threads);
    suggested = suggest_runs(outcomes, learner, region, options.suggest, options.seed);
  }
  result.suggestions = settings_table(region.space, suggested);

  // Keep what a figure needs beside the table.
  const auto listed = [](const auto& values) { return std::vector<double>(values.begin(), values.end()); };
  for (const Index p : swept) {
    const Matrix line = sweep_lattice(region, std::span(&p, 1), options.nodes);
    result.axes.push_back(
        {region.space.parameters[p], listed(line.col(p)), listed(outcomes.settings.col(p)), listed(suggested.col(p))});
  }
  result.held = held_parameters(outcomes.space, swept, nodes.row(0));
  result.plotted = of_regimes ? "outcome" : column_name_of(subjects[0], outcomes.space);
  result.observed = of_regimes ? observed_regimes(quantities, outcomes.runs()) : listed(subjects[0].values);
  return result;
}

}  // namespace shrom
