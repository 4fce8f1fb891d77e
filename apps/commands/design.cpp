#include <shrom/design.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "commands/result_table.hpp"

namespace shrom::cli {
namespace {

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
  report_table(call, "settings", found.settings);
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
