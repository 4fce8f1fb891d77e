#include "analysis/groups/group_measures.hpp"

#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/eval/embedding.hpp>
#include <shrom/measurement.hpp>

#include "analysis/groups/shuffle_plan.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace shrom {
namespace {

/// A row for each shape: the measures of its largest body, and its number of bodies.
io::Columns measures_by_shape(Shapes shapes, const Execution& execution) {
  // Without attributes, each shape is measured by itself, and is named by its position.
  static_cast<geometry::Attributes&>(shapes) = {};
  shapes.frame_bounds.reset();
  const io::Columns bodies = measure(shapes, execution.without_notices()).bodies;
  const io::Column::Texts& owners = bodies.texts("shape");
  const io::Column::Numbers& areas = bodies.numbers("area");
  std::vector<Index> largest(shapes.size(), -1);
  io::Column::Numbers counts(shapes.size());
  for (Index b = 0; b < bodies.rows(); ++b) {
    const Index i = std::stol(owners[b]);
    if (largest[i] < 0 || areas[b] > areas[largest[i]]) largest[i] = b;
    ++counts[i];
  }

  io::Columns table{{"bodies", counts}};
  const auto add = [&](const char* name, const io::Column::Numbers& of_bodies) {
    io::Column::Numbers values(shapes.size());
    for (Index i = 0; i < shapes.size(); ++i) values[i] = largest[i] < 0 ? NAN : of_bodies[largest[i]];
    table.push_back({name, std::move(values)});
  };
  for (const char* name : {"area", "volume", "perimeter", "length", "width", "circularity", "solidity", "neck",
                           "contact_width", "contact_angle_left", "contact_angle_right"}) {
    add(name, bodies.numbers(name));
  }
  io::Column::Numbers aspects(bodies.rows());
  std::ranges::transform(bodies.numbers("length"), bodies.numbers("width"), aspects.begin(), std::divides());
  add("aspect", aspects);
  return table;
}

struct TestedMeasure {
  std::string name;
  eval::Permanova test;
  io::Column::Numbers medians;  ///< For each group.
};

/// Nothing if most shapes lack the measure, or it is the same for all.
std::optional<TestedMeasure> test_measure(const io::Column& column, const Grouping& grouping,
                                          const CompareOptions& options, const Execution& execution) {
  const auto& values = std::get<io::Column::Numbers>(column.values);
  std::vector<Index> members = core::iota(std::ssize(values));
  std::erase_if(members, [&](Index k) { return !std::isfinite(values[k]); });
  if (2 * members.size() < values.size()) return std::nullopt;

  // Ranks keep a few giants from deciding. They would also make much of rounding, so values are first cut to floats.
  std::vector<double> known(members.size());
  std::vector<std::vector<double>> by_group(grouping.names.size());
  for (std::size_t m = 0; m < members.size(); ++m) {
    known[m] = static_cast<float>(values[members[m]]);
    by_group[grouping.belongings[members[m]].group].push_back(values[members[m]]);
  }
  const Row known_ranks = eval::centred_ranks(known);
  MatrixF ranks = MatrixF::Zero(std::ssize(values), 1);
  for (Index m = 0; m < known_ranks.size(); ++m) ranks(members[m], 0) = static_cast<float>(known_ranks[m]);

  TestedMeasure tested{column.name, ShufflePlan(grouping, members).test(ranks, options, execution)};
  if (std::isnan(tested.test.r_squared)) return std::nullopt;
  for (std::vector<double>& own : by_group) tested.medians.push_back(core::median(std::move(own)));
  return tested;
}

/// The group with the lowest median, or for a `sign` of -1 the highest, in two columns.
void add_extremes(io::Columns& table, const std::string& name, double sign, std::span<const TestedMeasure> tested,
                  const Grouping& grouping) {
  io::Column::Texts groups(tested.size());
  io::Column::Numbers medians(tested.size());
  for (std::size_t m = 0; m < tested.size(); ++m) {
    const io::Column::Numbers& all = tested[m].medians;
    const auto best = std::ranges::min_element(all, {}, [&](double x) { return std::isnan(x) ? HUGE_VAL : sign * x; });
    groups[m] = grouping.names[best - all.begin()];
    medians[m] = *best;
  }
  table.push_back({name, std::move(groups)});
  table.push_back({name + "_median", std::move(medians)});
}

}  // namespace

MeasureComparison compare_measures(Shapes shapes, const Grouping& grouping, const CompareOptions& options,
                                   const Execution& execution) {
  MeasureComparison result;
  std::vector<TestedMeasure> tested;
  for (const io::Column& column : measures_by_shape(std::move(shapes), execution)) {
    std::optional<TestedMeasure> next = test_measure(column, grouping, options, execution);
    if (!next) continue;
    result.medians.push_back({next->name, next->medians});
    tested.push_back(std::move(*next));
  }
  std::ranges::stable_sort(tested, std::greater(), [](const TestedMeasure& one) { return one.test.r_squared; });

  io::Column::Texts names(tested.size());
  io::Column::Numbers effects(tested.size());
  io::Column::Numbers p(tested.size());
  for (std::size_t m = 0; m < tested.size(); ++m) {
    names[m] = tested[m].name;
    effects[m] = tested[m].test.r_squared;
    p[m] = tested[m].test.p;
  }
  result.tests = {{"measure", names}, {"r_squared", effects}, {"p", p}, {"p_adjusted", eval::holm_adjusted(p)}};
  add_extremes(result.tests, "lowest", 1, tested, grouping);
  add_extremes(result.tests, "highest", -1, tested, grouping);
  return result;
}

}  // namespace shrom
