#include <shrom/core/statistics.hpp>
#include <shrom/forecast.hpp>
#include <shrom/interpolation.hpp>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "commands/commands.hpp"
#include "commands/result_table.hpp"

namespace shrom::cli {
namespace {

void run_forecast(Call& call) {
  Inputs inputs;
  Outputs outputs;
  std::string times_file;
  std::string parameters_file;
  const auto paths = call.parse(
      {{"Options",
        {Outputs::file_option(call, "the outlines"),
         option("times", times_file, "FILE",
                "a table with a column time [on at the frames' own pace, to the corpus's end]"),
         option("parameters", parameters_file, "OUT", "also write the parameters that the frames suggest, as CSV")}},
       inputs.options(),
       outputs.options()},
      2);
  outputs.check(call);
  const Model model = Model::load(paths[0]);
  const Shapes begun = inputs.read(call, std::span(paths).subspan(1));
  const Moments moments = times_file.empty() ? Moments() : read_moments(times_file, begun, inputs.table_format());
  const Forecast result = forecast(model, begun, moments, call.execution());

  outputs.deliver(call, result.shapes);
  if (!parameters_file.empty()) io::write_csv(parameters_file, result.parameters);
  std::vector<Index> outside = core::iota(result.shapes.size());
  std::erase_if(outside, [&](Index i) { return !result.outside[i]; });
  call.json.set("error_bound", result.errors).set("outside", outside).set("bound_runs", result.runs);
  call.say(text("Nine times in ten, 1 - IoU is below a frame's error_bound, whose median is ",
                brief(core::median(result.errors)), ". The bound rests on ", result.runs, " runs."));
  if (result.parameters.size() == 1) return;
  call.say("The frames suggest these parameters, which lie between low and high nine times in ten:");
  report_table(call, "parameters", result.parameters);
}

}  // namespace

const Command forecast_command{
    "forecast", "MODEL START... -o OUT [--times times.csv]", "continue a run that has begun",
    "Takes the first frames of a run, with their times, and with its parameters if they are known. Each outline comes\n"
    "with an error_bound, and with the flag outside if its time or its run lies beyond the corpus's.",
    run_forecast};

}  // namespace shrom::cli
