#include "surrogate/outcomes/wants.hpp"

#include <shrom/io/text.hpp>
#include <shrom/sweep.hpp>

namespace shrom {
namespace {

std::string lower_case_word(std::string_view word) {
  while (word.starts_with(' ')) word.remove_prefix(1);
  while (word.ends_with(' ')) word.remove_suffix(1);
  return io::lower_case(word);
}

/// What counts as equal to a value. Zero has no size to take a part of, so the quantity's range stands in.
Range equal_range_of(const Quantity& quantity, double value, double tolerance) {
  const bool is_exact = quantity.kind != Quantity::Kind::number || value == quantity.absent;
  const double size = value != 0.0 ? std::abs(value) : quantity.range();
  const double slack = is_exact ? 0.0 : tolerance * size;
  return {value - slack, value + slack};
}

/// That the quantity is within the limits, if its gate says yes.
double chance_if_present(const Quantity& quantity, const NumberBelief& number, Range limits) {
  if (quantity.absent == 0 && limits.high <= 0) return 0.0;
  if (quantity.kind == Quantity::Kind::count) {
    // A count is the nearest whole number, and at least 1.
    limits = {limits.low <= 1 ? -HUGE_VAL : std::ceil(limits.low) - 0.5, std::floor(limits.high) + 0.5};
    if (limits.high < 1) return 0.0;
  }
  return number.chance_between(limits.low, limits.high);
}

}  // namespace

Wants::Wants(std::span<const std::string> words, std::span<const Quantity> known, double tolerance) {
  require(!words.empty(), "nothing is wanted; give option `want=satellites=0`, for example");
  for (const std::string& word : words)
    with_place([&] { return text("option `want=", word, "`"); }, [&] { read(word, known, tolerance); });
}

void Wants::read(std::string_view word, std::span<const Quantity> known, double tolerance) {
  const std::size_t equals = word.find('=');
  require(equals != std::string_view::npos && equals > 0, "it is none of Q=X, Q<=X, Q>=X, Q=max and Q=min");
  const bool at_most = word[equals - 1] == '<';
  const bool at_least = word[equals - 1] == '>';
  const bool is_limit = at_most || at_least;
  const std::string name = lower_case_word(word.substr(0, is_limit ? equals - 1 : equals));
  const std::string value = lower_case_word(word.substr(equals + 1));
  if (name == "outcome" && !is_limit) return want_regime(value, known);

  const Quantity& quantity = find_quantity(known, name);
  if (at_most) return add(quantity, {.high = parse_number(value)});
  if (at_least) return add(quantity, {.low = parse_number(value)});
  if (value == "max" || value == "min") return add(quantity, {}, value == "max" ? 1.0 : -1.0);
  const bool is_answer = quantity.kind == Quantity::Kind::answer;
  const double number = is_answer ? static_cast<double>(parse_choice(value, "no|yes|0|1") % 2) : parse_number(value);
  add(quantity, equal_range_of(quantity, number, tolerance));
}

/// A regime needs its own outcome, and none of those that come after it.
void Wants::want_regime(std::string_view name, std::span<const Quantity> known) {
  const Index regime = parse_choice(name, joined(outcome_names, "|"));
  if (regime > 0) add(find_quantity(known, regime_outcomes[regime - 1]), {1, 1});
  for (const char* later : std::span(regime_outcomes).subspan(regime)) {
    if (std::ranges::count(known, later, &Quantity::name) > 0) add(find_quantity(known, later), {0, 0});
  }
}

void Wants::add(const Quantity& quantity, Range range, double direction) {
  const Index q = std::ranges::find(quantities, quantity.name, &Quantity::name) - quantities.begin();
  if (q == std::ssize(quantities)) {
    quantities.push_back(quantity);
    limits.emplace_back();
    directions.push_back(0.0);
  }
  limits[q] = {std::max(limits[q].low, range.low), std::min(limits[q].high, range.high)};
  require(limits[q].low <= limits[q].high && directions[q] * direction >= 0, "it contradicts an earlier want");
  if (direction != 0.0) directions[q] = direction;
}

double Wants::chance(std::span<const QuantityBelief> beliefs) const {
  struct Branches {
    double yes;
    double no;
  };
  std::map<std::string_view, Branches> gates;
  for (std::size_t q = 0; q < quantities.size(); ++q) {
    const Quantity& quantity = quantities[q];
    const double passes = beliefs[q].gate_chance;
    Branches& gate = gates.try_emplace(quantity.gate, Branches{passes, 1 - passes}).first->second;
    gate.yes *= chance_if_present(quantity, beliefs[q].number, limits[q]);
    gate.no *= quantity.absent >= limits[q].low && quantity.absent <= limits[q].high ? 1.0 : 0.0;
  }
  double chance = 1.0;
  for (const auto& [name, gate] : gates) chance *= gate.yes + gate.no;
  return chance;
}

double Wants::merit(std::span<const QuantityBelief> beliefs) const {
  double sum = 0.0;
  for (std::size_t q = 0; q < quantities.size(); ++q) {
    const Quantity& quantity = quantities[q];
    const double range = quantity.range();
    if (directions[q] == 0.0 || range == 0.0) continue;
    const double weight = quantity.absent == 0 ? beliefs[q].gate_chance : 1.0;
    sum += directions[q] * weight * band_if_present(quantity, beliefs[q].number).value / range;
  }
  return sum;
}

}  // namespace shrom
