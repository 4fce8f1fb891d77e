#include <shrom/groups.hpp>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "commands/commands.hpp"
#include "commands/result_table.hpp"
#include "commands/summaries.hpp"
#include "report/groups/means_figure.hpp"

#include <cmath>
#include <variant>

namespace shrom::cli {
namespace {

void report_comparison(Call& call, const GroupComparison& found) {
  constexpr double usual_level = 0.05;
  const eval::Permanova& test = found.test;
  for (const io::Column& column : found.summary())
    std::visit([&](const auto& values) { call.json.set(column.name, values[0]); }, column.values);

  call.say(text(found.shapes, " shapes in ", found.groups.rows(), " groups by ", found.by, ", ",
                alignment_in_words(found.align), "."));
  if (!std::isnan(test.p)) {
    call.say(text(test.p <= usual_level ? "The groups differ in shape" : "No difference in shape is shown",
                  ": p = ", brief(test.p), ", with F = ", brief(test.f), ", from shuffling ", found.shuffled, "."));
  }
  if (!std::isnan(test.r_squared))
    call.say(text("The groups explain ", brief(100 * test.r_squared), "% of the variance in shape (r_squared)."));

  call.say("\nThe groups, with their spread in radians and their medians:");
  report_table(call, "groups", found.groups);
  if (found.pairs.rows() > 0) {
    call.say("\nPairs of groups, with the distance between their means in radians:");
    report_table(call, "pairs", found.pairs);
  }
  call.say("\nMeasures, from the one that differs most. Unlike the test above, they include size:");
  report_table(call, "measures", found.measures);
}

void run_compare(Call& call) {
  Inputs inputs;
  CompareOptions options;
  const auto paths = call.parse(
      {{"Files", {call.output_option("the mean outlines: a figure as .svg, or any other file of shapes", true)}},
       {"The comparison", options_of(options)},
       inputs.options()},
      1);
  require_usage(!options.by.empty(), "name the column of the groups, as in --by label");
  const std::filesystem::path output = call.output();
  const Outputs outputs;
  if (!output.empty()) outputs.check(call);

  const GroupComparison found = compare(inputs.read(call, paths), options, call.execution());
  if (io::extension_of(output) == ".svg") {
    io::write_file(output, report::means_figure(found));
    call.json.set("output", output.string());
    call.say(text("Drew the ", found.means.size(), " means in ", output.string(), "."));
  } else if (!output.empty()) {
    outputs.deliver(call, found.means);
  }
  report_comparison(call, found);
}

}  // namespace

const Command compare_command{
    "compare", "INPUT... --by COLUMN [--batch COLUMN] [-o means.svg]",
    "test whether groups differ in shape, with no model",
    "Shuffles the groups to see how often chance parts their mean shapes as far (PERMANOVA). Frames of one sequence\n"
    "stay together. A batch within one group is shuffled whole; in a batch with several groups, the shuffle stays\n"
    "inside it. Also gives an effect size, each pair of groups, and the measures that differ most. See\n"
    "docs/comparing.md.",
    run_compare};

}  // namespace shrom::cli
