#include <shrom/sweep.hpp>

#include "commands/commands.hpp"
#include "commands/result_table.hpp"
#include "commands/summaries.hpp"
#include "report/sweeps/sweep_figure.hpp"

namespace shrom::cli {
namespace {

/// The file that was named, or else one beside the map: map-suggested.csv for map.csv.
std::filesystem::path suggestions_path(Call& call, const std::string& named) {
  if (!named.empty()) return named;
  std::filesystem::path path = call.output().parent_path() / (call.output().stem().string() + "-suggested.csv");
  call.will_write(path);
  return path;
}

void report_sweep(Call& call, const Sweep& found) {
  std::vector<std::string> over;
  over.reserve(found.axes.size());
  for (const Sweep::Axis& axis : found.axes) over.push_back(axis.parameter.name);
  Json tally;
  std::vector<std::string> counts;
  for (const char* regime : outcome_names) {
    const Index count = std::ranges::count(found.map.texts("outcome"), regime);
    tally.set(regime, count);
    if (count > 0) counts.push_back(text(regime, " at ", count));
  }
  call.json.set("nodes", found.map.rows()).set("runs", found.observed.size()).set("over", over).set("held", found.held);
  call.json.set("outcomes", tally).set("output", call.output().string());
  call.say(text("Wrote ", found.map.rows(), " nodes over ", joined(over, " and "), " to ", call.output().string(),
                ", from ", found.observed.size(), " runs: ", joined(counts, ", "), "."));
  if (!found.held.empty()) call.say("The other parameters are at " + joined(found.held, ", ") + ".");
}

void run_sweep(Call& call) {
  SweepOptions options;
  std::string figure;
  std::string suggestions;
  const auto paths =
      call.parse({{"Files",
                   {call.output_option("a row for each node, as CSV"),
                    option("figure", figure, "OUT", "also draw the regime map, or the quantity of --plot, as SVG"),
                    option("suggestions", suggestions, "OUT",
                           "the runs of --suggest, as CSV [beside the output, as *-suggested.csv]")}},
                  {"The sweep", options_of(options)}},
                 1, 1);
  require_usage(suggestions.empty() || options.suggest > 0, "--suggestions goes with --suggest");
  require_usage(options.plot.empty() || !figure.empty() || options.suggest > 0,
                "--plot goes with --figure or --suggest");
  io::check_writable(call.output());
  if (!figure.empty()) check_figure_output(figure);
  const std::filesystem::path runs_file = options.suggest > 0 ? suggestions_path(call, suggestions) : "";
  if (!runs_file.empty()) io::check_writable(runs_file);

  const Model model = Model::load(paths[0]);
  const Sweep found = sweep(outcomes_of(model), options, call.execution());
  io::write_csv(call.output(), found.map, call.execution().threads);
  if (!figure.empty()) io::write_file(figure, report::sweep_figure(found));
  report_sweep(call, found);
  if (runs_file.empty()) return;
  io::write_csv(runs_file, found.suggestions);
  report_table(call, "suggestions", found.suggestions);
  call.json.set("suggestions_output", runs_file.string());
  call.say(text("Wrote these ", found.suggestions.rows(), " runs to make next to ", runs_file.string(), "."));
}

}  // namespace

const Command sweep_command{
    "sweep", "MODEL -o map.csv [--over A,B] [--fix NAME=X] [--figure map.svg] [--suggest N]",
    "map a campaign's outcomes over one or two parameters",
    "Predicts the outcome (one drop, break-up, satellites, rebound) and the quantities of `measure` at each node, "
    "with\n"
    "chances and bands. Other parameters stay at the middle of their range. The main drop's quantities are those at "
    "the\n"
    "end of the runs, or at --fix time=T. `simulate --parameters` reads the suggested runs. See docs/sweeps.md.",
    run_sweep};

}  // namespace shrom::cli
