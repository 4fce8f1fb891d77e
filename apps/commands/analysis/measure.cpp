#include <shrom/measurement.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "commands/result_table.hpp"
#include "commands/summaries.hpp"
#include "report/track_chart.hpp"

namespace shrom::cli {
namespace {

void run_measure(Call& call) {
  Inputs inputs;
  std::string events;
  std::string summary;
  std::string figure;
  std::string plotted;
  const auto paths =
      call.parse({{"Options",
                   {call.output_option("a row for each body and frame, as CSV"),
                    option("events", events, "OUT", "also write when tracks split, merge, attach and detach, as CSV"),
                    option("summary", summary, "OUT", "also write a row for each sequence, as CSV"),
                    option("figure", figure, "OUT", "also plot a measure against time, as SVG"),
                    option("plot", plotted, "COLUMN", "the measure of that figure [volume, or else area]")}},
                  inputs.options()},
                 1);
  require_usage(plotted.empty() || !figure.empty(), "--plot goes with --figure");
  for (const std::string& file : {call.output().string(), events, summary}) {
    if (!file.empty()) io::check_writable(file);
  }
  if (!figure.empty()) check_figure_output(figure);
  const Measurement measured = measure(inputs.read(call, paths), call.execution());

  io::write_csv(call.output(), measured.bodies, call.execution().threads);
  if (!events.empty()) io::write_csv(events, measured.events);
  if (!summary.empty()) io::write_csv(summary, measured.summary);
  const std::string amount = call.noticed("no-axis") > 0 ? "area" : "volume";
  if (!figure.empty())
    io::write_file(figure, report::track_chart(measured, plotted.empty() ? amount : io::lower_case(plotted)));

  if (measured.summary.rows() > 0) report_table(call, "sequences", measured.summary);
  call.json.set("bodies", measured.bodies.rows())
      .set("events", measured.events.rows())
      .set("output", call.output().string());
  call.say(text("Wrote ", measured.bodies.rows(), " bodies to ", call.output().string(), ", and found ",
                measured.events.rows(), " events.",
                measured.length_unit.empty() ? "" : " Lengths are in " + measured.length_unit + ".",
                measured.time_unit.empty() ? "" : " Times are in " + measured.time_unit + "."));
}

}  // namespace

const Command measure_command{
    "measure", "INPUT... -o bodies.csv [--events events.csv] [--summary runs.csv]",
    "track bodies and measure them, with no model",
    "Writes each body's track, centroid, velocity, area, volume, size, neck and contact angles in each frame, and "
    "prints\n"
    "each sequence's break-up time, satellites, spread and drift in volume. docs/measuring.md defines them.",
    run_measure};

}  // namespace shrom::cli
