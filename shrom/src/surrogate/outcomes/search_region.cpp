#include "surrogate/outcomes/search_region.hpp"

#include <shrom/core/random.hpp>
#include <shrom/io/text.hpp>

namespace shrom {
namespace {

void narrow_to_bound(ParameterSpace::Parameter& parameter, const Bound& bound, const Execution& execution) {
  if (!bound.category.empty() || !parameter.categories.empty()) {
    require(bound.low == bound.high, parameter.name, " is a category, which option `fix` holds at one of ",
            joined(parameter.categories, ", "));
    parameter.low = parameter.parse(bound.category.empty() ? text(bound.low) : bound.category);
    parameter.high = parameter.low;
    return;
  }
  const Range range = bound.within({parameter.low, parameter.high});
  require(range.low > 0.0 || !parameter.logarithmic, parameter.name,
          " goes by its logarithm, and must be positive, not ", range.low);
  if (range.low < parameter.low || range.high > parameter.high) {
    execution.tell({"beyond-runs", text("The runs have ", parameter.name, " from ", parameter.low, " to ",
                                        parameter.high, "; beyond that, chances and bands are not to be trusted.")});
  }
  parameter.low = range.low;
  parameter.high = range.high;
}

double time_fixed_by(const Bound& bound, std::span<const double> times, const Execution& execution) {
  require(bound.low == bound.high && bound.category.empty(),
          "time takes one number, as in option `fix=time=", times.back(), "`");
  const double time = std::clamp(bound.low, times.front(), times.back());
  if (time != bound.low) {
    execution.tell({"beyond-runs", text("The runs go from time ", times.front(), " to ", times.back(),
                                        ", so the main drop is that at ", time, ".")});
  }
  return time;
}

}  // namespace

SearchRegion::SearchRegion(const Outcomes& outcomes, std::span<const Bound> bounds, const Execution& execution)
    : space(outcomes.space), time(outcomes.times.back()) {
  for (const Bound& bound : bounds) {
    const bool is_parameter = std::ranges::count(space.parameters, bound.name, &ParameterSpace::Parameter::name) > 0;
    if (!is_parameter && io::lower_case(bound.name) == "time") {
      time = time_fixed_by(bound, outcomes.times, execution);
      continue;
    }
    const Index p = space.find(bound.name);
    space.parameters[p] = outcomes.space.parameters[p];  // Of two bounds on one parameter, the later holds.
    narrow_to_bound(space.parameters[p], bound, execution);
  }
}

Matrix SearchRegion::settings_at(const MatrixView& parts) const {
  Matrix settings(parts.rows(), space.size());
  for (Index p = 0; p < space.size(); ++p) {
    const ParameterSpace::Parameter& parameter = space.parameters[p];
    settings.col(p) = parts.col(p).unaryExpr([&](double part) {
      if (parameter.categories.empty()) return parameter.at(part);
      const double names = parameter.high - parameter.low + 1;
      return std::min(parameter.high, parameter.low + std::floor(part * names));
    });
  }
  return settings;
}

Matrix SearchRegion::random_parts(Index count, Index seed) const {
  core::Random random(seed, "candidate settings");
  Matrix parts(count, space.size());
  for (double& part : std::span(parts.data(), parts.size())) part = random.uniform();
  return parts;
}

io::Columns settings_table(const ParameterSpace& space, const MatrixView& settings) {
  io::Columns table;
  for (Index p = 0; p < space.size(); ++p) {
    const ParameterSpace::Parameter& parameter = space.parameters[p];
    const io::Column::Numbers numbers(settings.col(p).begin(), settings.col(p).end());
    table.push_back({parameter.name, numbers});
    if (!parameter.categories.empty()) table.back().values = parameter.names_of(numbers);
  }
  return table;
}

}  // namespace shrom
