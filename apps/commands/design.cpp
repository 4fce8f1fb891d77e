#include <shrom/design.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"

namespace shrom::cli {
namespace {

std::string cell_for_people(const io::Column& column, Index row) {
  if (const auto* texts = std::get_if<io::Column::Texts>(&column.values)) return (*texts)[row];
  const double number = std::get<io::Column::Numbers>(column.values)[row];
  if (column.name == "outside") return number > 0 ? "yes" : "no";
  return column.name == "rank" ? text(number) : brief(number);
}

/// The first rows for people, and all of them for --json.
void report_settings(Call& call, const io::Columns& settings) {
  constexpr Index most_shown = 20;
  std::vector<std::vector<std::string>> table(1 + settings.rows());
  std::vector<Json> rows(settings.rows());
  for (const io::Column& column : settings) {
    table[0].push_back(column.name);
    for (Index i = 0; i < settings.rows(); ++i) {
      std::visit([&](const auto& values) { rows[i].set(column.name, values[i]); }, column.values);
      table[1 + i].push_back(cell_for_people(column, i));
    }
  }
  call.json.set("settings", rows);
  table.resize(1 + std::min(settings.rows(), most_shown));
  call.say(tabulate(table));
}

void run_design(Call& call) {
  Inputs inputs;
  DesignOptions options;
  std::string outlines_file;
  const auto paths = call.parse(
      {{"Files",
        {call.output_option("the settings, as CSV"),
         option("outlines", outlines_file, "OUT", "also write the shapes that the settings are predicted to give")}},
       {"The search", options_of(options)},
       inputs.options()},
      2);
  io::check_writable(call.output());
  if (!outlines_file.empty()) io::check_shapes_output(outlines_file);
  const Model model = Model::load(paths[0]);
  const Designs found = design(model, inputs.read(call, std::span(paths).subspan(1)), options, call.execution());
  if (!outlines_file.empty()) io::write_shapes(outlines_file, found.outlines);
  io::write_csv(call.output(), found.settings);
  report_settings(call, found.settings);
  call.json.set("output", call.output().string());
  call.say(text("Wrote ", found.settings.rows(), " settings to ", call.output().string(),
                "; iou is that of the predicted shape with the target."));
}

}  // namespace

const Command design_command{
    "design", "MODEL TARGET... -o parameters.csv [--fix NAME=VALUE] [--bound NAME=LOW:HIGH]",
    "find parameters that produce a shape",
    "Returns several distinct settings for each target outline, best first. Parameters without bounds range over what\n"
    "the corpus sampled. `predict` and `simulate --parameters` read the table as it is.",
    run_design};

}  // namespace shrom::cli
