#include "surrogate/outcomes/quantities.hpp"

#include <shrom/core/option.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/io/text.hpp>

#include "surrogate/outcomes/record.hpp"

namespace shrom {
namespace {

/// The column of that name, or NaN throughout.
Row run_column(const Outcomes& outcomes, std::string_view name) {
  const auto found = std::ranges::find(outcomes.run_names, name);
  if (found == outcomes.run_names.end()) return Row::Constant(outcomes.runs(), NAN);
  return outcomes.run_values.col(found - outcomes.run_names.begin()).transpose();
}

Row drop_column(const Outcomes& outcomes, Index column, double time) {
  const Index names = std::ssize(outcomes.drop_names);
  Row values(outcomes.runs());
  std::vector<double> series(outcomes.times.size());
  for (Index r = 0; r < outcomes.runs(); ++r) {
    for (Index t = 0; t < std::ssize(series); ++t) series[t] = outcomes.drop_values(r, t * names + column);
    values[r] = value_at_time(outcomes.times, series, time);
  }
  return values;
}

/// 1 for each run that passes the quantity's gate, and 0 for each that does not.
Row gate_answers(const Outcomes& outcomes, const Quantity& quantity) {
  if (std::ranges::count(outcomes.run_names, quantity.gate) > 0 &&
      (quantity.gate != quantity.name || quantity.kind == Quantity::Kind::answer))
    return run_column(outcomes, quantity.gate);
  return quantity.values.array().isFinite().cast<double>();
}

}  // namespace

std::vector<Quantity> quantities_of(const Outcomes& outcomes, double time) {
  using Kind = Quantity::Kind;
  std::vector<Quantity> all;
  const auto add = [&](const std::string& name, Kind kind = Kind::number, std::string gate = "", double absent = NAN) {
    all.push_back({name, run_column(outcomes, name), kind, std::move(gate), absent});
  };
  for (const char* name : {"breaks", "has_satellites", "keeps_satellites", "rebounds"})
    add(name, Kind::answer, name, 0);
  add("breakup_time", Kind::number, "breaks");
  add("satellites", Kind::count, "has_satellites", 0);
  add("satellite_volume", Kind::number, "has_satellites", 0);
  add("satellite_share", Kind::number, "has_satellites", 0);
  add("final_satellites", Kind::count, "keeps_satellites", 0);
  add("max_spread");
  add("volume_drift");
  for (Index q = 0; q < std::ssize(outcomes.drop_names); ++q)
    all.push_back({outcomes.drop_names[q], drop_column(outcomes, q, time)});

  std::erase_if(all, [](const Quantity& quantity) { return quantity.values.array().isNaN().all(); });
  for (Quantity& quantity : all) {
    if (quantity.gate.empty() && quantity.values.hasNaN()) quantity.gate = quantity.name;
  }
  return all;
}

const Quantity& find_quantity(std::span<const Quantity> quantities, std::string_view name) {
  std::vector<std::string> names;
  for (const Quantity& quantity : quantities) names.push_back(quantity.name);
  return quantities[parse_choice(name, joined(names, "|"))];
}

QuantityPredictor::QuantityPredictor(const Outcomes& outcomes, std::vector<Quantity> quantities, int threads)
    : space_(outcomes.space),
      quantities_(std::move(quantities)),
      numbers_(quantities_.size()),
      gates_(quantities_.size()) {
  for (const Quantity& quantity : quantities_)
    gate_holder_.push_back(std::ranges::find(quantities_, quantity.gate, &Quantity::gate) - quantities_.begin());
  core::parallel_for(std::ssize(quantities_), threads, [&](Index q) {
    const Quantity& quantity = quantities_[q];
    const Row passes = gate_answers(outcomes, quantity);
    numbers_[q].emplace(space_, outcomes.settings, (passes.array() == 1).select(quantity.values, NAN));
    if (!quantity.gate.empty() && gate_holder_[q] == q)
      gates_[q].emplace(space_, outcomes.settings, passes, run_column(outcomes, quantity.gate + "_margin"));
  });
}

std::vector<QuantityBelief> QuantityPredictor::operator()(const Row& setting) const {
  std::vector<QuantityBelief> beliefs;
  for (Index q = 0; q < std::ssize(quantities_); ++q) {
    double chance = gates_[q] ? gates_[q]->chance(setting) : 1.0;
    if (gate_holder_[q] < q) chance = beliefs[gate_holder_[q]].gate_chance;
    NumberBelief number = (*numbers_[q])(setting);
    if (quantities_[q].kind == Quantity::Kind::answer) number = {{1.0, 0.0}};  // Also if no run has said yes.
    beliefs.push_back({chance, number});
  }
  return beliefs;
}

std::optional<JointBelief> QuantityPredictor::jointly(Index quantity, const MatrixView& settings) const {
  if (quantities_[quantity].kind == Quantity::Kind::answer) return gates_[gate_holder_[quantity]]->jointly(settings);
  return numbers_[quantity]->jointly(settings);
}

io::Columns QuantityPredictor::table(const MatrixView& settings, const Execution& execution) const {
  constexpr Index settings_a_task = 8;
  std::vector<std::vector<QuantityBelief>> beliefs(settings.rows());
  core::parallel_blocks(settings.rows(), settings_a_task, execution, "predicting", [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) beliefs[i] = (*this)(settings.row(i));
  });

  io::Columns table;
  for (Index q = 0; q < std::ssize(quantities_); ++q) {
    const Quantity& quantity = quantities_[q];
    const auto add = [&](std::string_view suffix, const auto& value_of) {
      io::Column::Numbers values;
      for (const std::vector<QuantityBelief>& row : beliefs) values.push_back(value_of(row[q]));
      table.push_back({text(column_name_of(quantity, space_), suffix), std::move(values)});
    };
    if (quantity.kind == Quantity::Kind::answer) {
      add("", [](const QuantityBelief& belief) { return belief.gate_chance; });
      continue;
    }
    add("", [&](const QuantityBelief& belief) { return band_of(quantity, belief).value; });
    add("_low", [&](const QuantityBelief& belief) { return band_of(quantity, belief).low; });
    add("_high", [&](const QuantityBelief& belief) { return band_of(quantity, belief).high; });
  }
  return table;
}

BandedValue band_if_present(const Quantity& quantity, const NumberBelief& number) {
  const auto at = [&](double deviations) {
    const double value = number.at(deviations);
    if (quantity.kind == Quantity::Kind::count) return std::fmax(1.0, std::round(value));
    return value < 0 && !(quantity.values.array() < 0).any() ? 0.0 : value;  // Negative only if some run is.
  };
  return {at(0), at(-band_reach), at(band_reach)};
}

BandedValue band_of(const Quantity& quantity, const QuantityBelief& belief) {
  constexpr double tail = 0.05;  // What a band may leave out on each side.
  const BandedValue present = band_if_present(quantity, belief.number);
  const auto if_likelier_than = [&](double least, double value) {
    return belief.gate_chance > least ? value : quantity.absent;
  };
  // Zero is a value, which the band reaches down to while it is plausible. A quantity that is not there has no band.
  const bool is_zero = quantity.absent == 0;
  return {if_likelier_than(0.5, present.value), if_likelier_than(is_zero ? 1 - tail : 0.5, present.low),
          if_likelier_than(is_zero ? tail : 0.5, present.high)};
}

std::string column_name_of(const Quantity& quantity, const ParameterSpace& space) {
  if (quantity.kind == Quantity::Kind::answer) return quantity.name + "_chance";
  const auto is_namesake = [&](const ParameterSpace::Parameter& parameter) {
    return io::lower_case(parameter.name) == quantity.name;
  };
  return std::ranges::any_of(space.parameters, is_namesake) ? "predicted_" + quantity.name : quantity.name;
}

}  // namespace shrom
