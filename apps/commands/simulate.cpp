#include <shrom/io/shapes_file.hpp>
#include <shrom/io/table.hpp>
#include <shrom/shape_classes.hpp>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"
#include "jet/campaign.hpp"

namespace shrom::cli {
namespace {

constexpr double longest_flight = 3000.0;

/// One shot for each row. With a `time` column it has that one frame; otherwise those of the plan.
std::vector<jet::Shot> read_shots(const std::string& path, jet::CampaignOptions plan, const io::TableOptions& format) {
  const io::Table table = io::read_table(path, format);
  require(table.rows() > 0, path, ": it has no rows");
  plan.frames = table.rows() * (plan.delay >= 0.0 ? 1 : plan.frames_per_shot);
  std::vector<jet::Shot> shots = jet::plan_campaign(plan);
  const auto read = [&](const char* name, Index column, Range range) {
    std::vector<double> values = table.numbers(column);
    for (Index i = 0; i < table.rows(); ++i) {
      if (values[i] >= range.low && values[i] <= range.high) continue;
      refuse(table.place(i), ": ", name, " must be from ", range.low, " to ", range.high, ", not ", values[i]);
    }
    return values;
  };
  for (std::size_t p = 0; p < jet::parameter_names.size(); ++p) {
    const char* name = jet::parameter_names[p];
    const std::optional<Index> column = table.find(name);
    require(column.has_value(), path, ": it has no column ", name);
    const std::vector<double> values = read(name, *column, name[0] == 'V' ? Range{-200, 200} : Range{0, 1000});
    for (Index i = 0; i < table.rows(); ++i) shots[i].waveform[p] = values[i];
  }
  if (const std::optional<Index> column = table.find("time")) {
    const std::vector<double> times = read("time", *column, {0, longest_flight});
    for (Index i = 0; i < table.rows(); ++i) shots[i].times = {times[i]};
  }
  return shots;
}

void run_simulate(Call& call) {
  Outputs outputs;
  jet::CampaignOptions plan;
  jet::Camera camera;
  io::TableOptions format;
  Index films = 0;
  double rate = 0.0;
  double ohnesorge = jet::default_ohnesorge;
  std::string waveforms;
  std::string truth_file;
  bool classes = false;
  std::string bases;
  ClassOptions class_options;
  OptionGroup class_group{"Classes of perturbed shapes, in place of the campaign", options_of(class_options)};
  class_group.options.insert(class_group.options.begin(),
                             {option("classes", classes, "make a class from each of five built-in drops"),
                              option("bases", bases, "INPUT", "make one from each of these shapes")});
  Inputs inputs;
  Option delay =
      option("delay", plan.delay, {0, longest_flight}, "take one frame a shot, at this moment, as the paper does");
  delay.get = nullptr;
  call.parse(
      {{"The campaign",
        {Outputs::file_option(call, "the frames"),
         option("frames", plan.frames, {1, 1e8}, "in all; with --films, in each film (500)"),
         option("frames-per-shot", plan.frames_per_shot, {1, 1e6}, "each at a random moment of its part of the window"),
         option("duration", plan.duration, {1e-3, longest_flight}, "of the window, in microseconds"), delay,
         option("films", films, {0, 1e6}, "film this many shots, with evenly spaced frames"),
         option("frame-rate", rate, {0, 1e4}, "of the films, in frames a microsecond, in place of --frames"),
         option("parameters", waveforms, "FILE", "shoot these waveforms, one a row, each at its time if it has one"),
         option("ohnesorge", ohnesorge, {0.05, 2}, "the ink's viscosity"),
         option("seed", plan.seed, {0}, "another seed gives other shots")}},
       {"The camera",
        {option("noise", camera.noise, {0, 100}, "on each coordinate, in pixels"),
         option("round", camera.round, "round coordinates to whole pixels"),
         option("pixel", camera.pixel, {0.01, 20}, "in micrometres"),
         option("truth", truth_file, "OUT", "also write the same frames without noise or rounding")}},
       table_options(format),
       outputs.options(),
       class_group},
      0);
  outputs.check(call);
  if (!truth_file.empty()) io::check_shapes_output(truth_file);
  if (std::ranges::any_of(class_group.options, [&](const Option& entry) { return call.given(entry.name); })) {
    for (const char* name : {"frames", "frames-per-shot", "duration", "delay", "films", "frame-rate", "parameters",
                             "ohnesorge", "noise", "round", "pixel", "truth"}) {
      require_usage(!call.given(name), "--", name, " belongs to the campaign, and not to classes");
    }
    class_options.seed = plan.seed;
    const Shapes shapes =
        perturbed_classes(bases.empty() ? emulsion_drops() : inputs.read_if_named(call, bases), class_options);
    report_shapes(call, shapes);
    return outputs.deliver(call, shapes);
  }
  require_usage(films == 0 || plan.delay < 0.0, "a film has no single --delay");
  require_usage(films > 0 || rate == 0.0, "--frame-rate goes with --films");
  if (films > 0) {
    plan.filmed = true;
    plan.frames_per_shot = rate > 0.0             ? static_cast<Index>(plan.duration * rate) + 1
                           : call.given("frames") ? plan.frames
                                                  : 500;
    if (rate > 0.0) plan.duration = static_cast<double>(plan.frames_per_shot - 1) / rate;
    plan.frames = films * plan.frames_per_shot;
    require_usage(plan.frames <= 100'000'000, "that is ", plan.frames, " frames, and the limit is 100 million");
  }

  const std::vector<jet::Shot> shots =
      waveforms.empty() ? jet::plan_campaign(plan) : read_shots(waveforms, plan, format);
  Shapes shapes = jet::simulate(shots, ohnesorge, call.execution());
  if (!truth_file.empty()) outputs.write_beside(call, truth_file, shapes);
  if (camera.noise > 0.0 || camera.round) shapes = jet::photograph(shapes, camera, plan.seed, call.execution().threads);
  report_shapes(call, shapes);
  outputs.deliver(call, shapes);
}

}  // namespace

const Command simulate_command{
    "simulate", "-o shapes.npz [--frames N] [--films N] [--classes]", "make droplets with a virtual inkjet",
    "Solves a slender-jet model with surface tension, viscosity, pinch-off and coalescence, driven by the eight\n"
    "waveform parameters V1 V2 V3 w1 w2 w3 d1 d2. Outlines are in micrometres, and times in microseconds after the\n"
    "jet leaves the nozzle.",
    run_simulate};

}  // namespace shrom::cli
