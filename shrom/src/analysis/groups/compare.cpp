#include <shrom/core/random.hpp>
#include <shrom/geometry/srvf.hpp>
#include <shrom/groups.hpp>

#include "analysis/groups/group_measures.hpp"
#include "analysis/groups/shuffle_plan.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace shrom {
namespace {

using geometry::Align;

/// Aligns all curves to their common mean. That knows nothing of the groups, so it favours no shuffle.
void align_to_common_mean(Curves& curves, Align mode, const Execution& execution) {
  if (mode == Align::none) return;
  const RowF mean = curves.mean_srvf(mode, execution);
  curves.features.values = geometry::aligned_to(row_span(mean, 0), curves.features.values, mode, execution);
}

void tell_of_weak_test(const GroupComparison& result, Index groups, const Execution& execution) {
  constexpr double usual_level = 0.05;
  const eval::Permanova& test = result.test;
  if (std::isnan(test.r_squared)) return execution.tell({"no-test", "There is no test, since the shapes do not vary."});
  if (std::isnan(test.f)) {
    return execution.tell(
        {"no-test", text("There is no test, since ", result.shuffled, " leave no repeat to judge ", groups,
                         " groups by; option `bins` joins the values of a parameter, and option `sequences=off` takes "
                         "frames for independent.")});
  }
  if (test.least_p > usual_level) {
    execution.tell({"weak-test", text("However the groups differ, these shuffles of ", result.shuffled,
                                      " give no p much below ", test.least_p, ".")});
  }
  if (test.group_freedom < groups - 1) {
    execution.tell({"weak-test",
                    "Some groups share no batch or sequence with the rest, and the test is blind to how "
                    "they differ from those."});
  }
}

/// Adds each group's row, mean outline and examples to the result. Returns the mean SRVFs, one a row.
MatrixF describe_groups(GroupComparison& result, const Curves& curves, const Grouping& grouping,
                        const ShufflePlan& plan, const Execution& execution) {
  constexpr Index most_examples = 30;  // Of one group. More would hide each other in a picture.
  constexpr Index examples_in_all = 3000;
  const std::vector<std::vector<Index>> members = grouping.members();
  const Index count = std::ssize(members);
  MatrixF means(count, curves.features.values.cols());
  std::vector<Pose> poses(count);
  io::Column::Numbers sizes(count);
  io::Column::Numbers units(count);
  io::Column::Numbers spreads(count);
  std::vector<Index> examples;
  for (Index g = 0; g < count; ++g) {
    const geometry::KarcherMean mean =
        geometry::karcher_mean(select_rows(curves.features.values, members[g]), Align::none, {execution.threads});
    means.row(g) = mean.srvf;
    poses[g] = curves.mean_pose(members[g]);
    sizes[g] = static_cast<double>(members[g].size());
    units[g] = static_cast<double>(plan.units_of(g));
    spreads[g] = mean.spread;
    const Index shown = std::min(most_examples, examples_in_all / count);
    for (const Index k : core::Random(0, "examples", g).sample(std::ssize(members[g]), shown))
      examples.push_back(members[g][k]);
  }
  result.groups = {{"group", grouping.names}, {"shapes", sizes}, {"units", units}, {"spread", spreads}};
  result.means = curves.outlines(means, poses);
  result.means.id = result.means.label = grouping.names;

  std::vector<Pose> example_poses(examples.size());
  std::ranges::transform(examples, example_poses.begin(), [&](Index k) { return poses[grouping.belongings[k].group]; });
  result.examples = curves.outlines(select_rows(curves.features.values, examples), example_poses);
  for (const Index k : examples) result.examples.label.push_back(grouping.names[grouping.belongings[k].group]);
  return means;
}

io::Columns compare_pairs(const GroupComparison& whole, const MatrixF& srvfs, const MatrixF& means,
                          const Grouping& grouping, const CompareOptions& options, const Execution& execution) {
  constexpr Index most_paired = 8;  // The tests of more pairs take long, and their adjustment leaves them little power.
  const std::vector<std::vector<Index>> members = grouping.members();
  const Index count = means.rows() <= most_paired ? means.rows() : 0;
  io::Column::Texts firsts;
  io::Column::Texts seconds;
  io::Column::Numbers distances;
  io::Column::Numbers effects;
  io::Column::Numbers p;
  for (Index a = 0; a < count; ++a) {
    for (Index b = a + 1; b < count; ++b) {
      std::vector<Index> both;
      std::ranges::merge(members[a], members[b], std::back_inserter(both));
      const eval::Permanova test =
          count == 2 ? whole.test : ShufflePlan(grouping, std::move(both)).test(srvfs, options, execution);
      firsts.push_back(grouping.names[a]);
      seconds.push_back(grouping.names[b]);
      distances.push_back(geometry::geodesic(row_span(means, a), row_span(means, b)));
      effects.push_back(test.r_squared);
      p.push_back(test.p);
    }
  }
  return {{"first", firsts},
          {"second", seconds},
          {"distance", distances},
          {"r_squared", effects},
          {"p", p},
          {"p_adjusted", eval::holm_adjusted(p)}};
}

}  // namespace

std::vector<Option> options_of(CompareOptions& options) {
  static constexpr const char* alignments = "auto|none|rigid|elastic";
  std::optional<Align>& align = options.align;
  std::vector<Option> all{
      option("by", options.by, "COLUMN", "the groups: label, sequence, time, a parameter or a column of text"),
      option("batch", options.batch, "COLUMN", "shapes that were made together, as on one plate or day"),
      option("sequences", options.sequences, "keep the frames of a sequence together in each shuffle"),
      option("bins", options.bins, {0, 1000},
             "cut numbers into so many classes; 0: into 4, if they have over 12 values"),
      {"align", alignments, "to the common mean; auto turns only shapes that lie any way round",
       [&align] { return std::string(split(alignments, '|')[align ? static_cast<std::size_t>(*align) + 1 : 0]); },
       [&align](std::string_view word) {
         const Index chosen = parse_choice(word, alignments);
         align = chosen == 0 ? std::nullopt : std::optional(static_cast<Align>(chosen - 1));
       }},
      option("permutations", options.permutations, {1, 10'000'000}, "shuffles; more allow a smaller p"),
      option("seed", options.seed, {0}, "of the shuffles")};
  std::ranges::copy(curve_options(options.curves), std::back_inserter(all));
  return all;
}

io::Columns GroupComparison::summary() const {
  io::Columns table{{"by", io::Column::Texts{by}},
                    {"align", io::Column::Texts{std::string(name_of(align))}},
                    {"shuffled", io::Column::Texts{shuffled}}};
  const auto add = [&](const char* name, auto value) {
    table.push_back({name, io::Column::Numbers{static_cast<double>(value)}});
  };
  add("shapes", shapes);
  add("units", units);
  add("group_freedom", test.group_freedom);
  add("residual_freedom", test.residual_freedom);
  add("r_squared", test.r_squared);
  add("f", test.f);
  add("p", test.p);
  add("least_p", test.least_p);
  return table;
}

GroupComparison compare(const Shapes& shapes, const CompareOptions& options, const Execution& execution) {
  require(options.permutations > 0, "option `permutations` must be at least 1, not ", options.permutations);
  const Grouping grouping = group_shapes(shapes, options, execution);
  Shapes compared = shapes.select_named(grouping.rows);
  Curves curves(compared, options.curves, execution);
  const Align mode = options.align ? *options.align : curves.needed_alignment();
  align_to_common_mean(curves, mode, execution);

  const ShufflePlan plan(grouping, core::iota(compared.size()));
  GroupComparison result{grouping.column, mode,
                         compared.size(), plan.units(),
                         plan.in_words(), plan.test(curves.features.values, options, execution)};
  tell_of_weak_test(result, std::ssize(grouping.names), execution);
  const MatrixF means = describe_groups(result, curves, grouping, plan, execution);
  result.pairs = compare_pairs(result, curves.features.values, means, grouping, options, execution);
  MeasureComparison measured = compare_measures(std::move(compared), grouping, options, execution);
  std::ranges::move(measured.medians, std::back_inserter(result.groups));
  result.measures = std::move(measured.tests);
  return result;
}

}  // namespace shrom
