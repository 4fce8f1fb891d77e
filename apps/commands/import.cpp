#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"

namespace shrom::cli {
namespace {

void run_import(Call& call) {
  Outputs outputs;
  Inputs inputs;
  ScreeningOptions options;
  std::string rejected;
  const auto paths = call.parse({{"Files", {Outputs::file_option(call, "the shapes"), rejected_option(rejected)}},
                                 inputs.options(),
                                 {"Screening", options_of(options)},
                                 outputs.options()},
                                1);
  outputs.check(call);
  Shapes shapes = inputs.read(call, paths);
  const Screening screening = screen(shapes, options, {}, call.execution());
  report_screening(call, shapes, screening, rejected);
  const std::vector<Index> kept = screening.kept();
  require(!kept.empty(), shapes.source, ": screening rejected every shape");
  if (std::ssize(kept) < shapes.size()) shapes = shapes.select_named(kept);
  report_shapes(call, shapes);
  outputs.deliver(call, shapes);
}

}  // namespace

const Command import_command{"import", "INPUT... -o shapes.npz", "read shapes from any format, and screen them",
                             "INPUT is any readable file, or a folder of them. Prints the screening tally.",
                             run_import};

}  // namespace shrom::cli
