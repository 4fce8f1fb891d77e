#include <shrom/design.hpp>
#include <shrom/sweep.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "commands/result_table.hpp"

namespace shrom::cli {
namespace {

void deliver_settings(Call& call, const io::Columns& settings, std::string_view remark) {
  io::write_csv(call.output(), settings);
  report_table(call, "settings", settings);
  call.json.set("output", call.output().string());
  call.say(text("Wrote ", settings.rows(), " settings to ", call.output().string(), "; ", remark, "."));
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
      1);
  const bool has_wants = !options.wants.empty();
  require_usage(has_wants != (paths.size() > 1), "give either a TARGET or --want");
  require_usage(has_wants || !call.given("tolerance"), "--tolerance goes with --want");
  for (const char* name : {"outlines", "any-size"})
    require_usage(!has_wants || !call.given(name), "--", name, " goes with a TARGET, and not with --want");
  io::check_writable(call.output());
  if (!outlines_file.empty()) io::check_shapes_output(outlines_file);
  const Model model = Model::load(paths[0]);
  if (has_wants) {
    return deliver_settings(
        call, design(outcomes_of(model), options, call.execution()),
        text("chance is that of meeting all wants, with = to within ", 100 * options.tolerance, "%"));
  }
  const Designs found = design(model, inputs.read(call, std::span(paths).subspan(1)), options, call.execution());
  if (!outlines_file.empty()) io::write_shapes(outlines_file, found.outlines);
  deliver_settings(call, found.settings, "iou is that of the predicted shape with the target");
}

}  // namespace

const Command design_command{
    "design", "MODEL (TARGET... | --want 'Q=X'...) -o parameters.csv [--fix NAME=VALUE] [--bound NAME=LOW:HIGH]",
    "find parameters that produce a shape, or wanted numbers",
    "Returns several distinct settings for each target outline, best first. Parameters without bounds range over what\n"
    "the corpus sampled. `predict` and `simulate --parameters` read the table as it is.\n"
    "--want names quantities of `sweep` instead, as in --want satellites=0 --want 'volume>=1e5' --want speed=max, and\n"
    "gives each setting its chance of meeting them. That table has no time, which `predict` needs. See docs/sweeps.md.",
    run_design};

}  // namespace shrom::cli
