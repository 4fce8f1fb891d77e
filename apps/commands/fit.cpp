#include <shrom/fit.hpp>
#include <shrom/io/file.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"

namespace shrom::cli {
namespace {

void run_fit(Call& call) {
  const auto began = std::chrono::steady_clock::now();
  FitOptions options;
  Inputs inputs;
  std::string rejected;
  std::string from;
  const auto paths = call.parse({{"Files",
                                  {call.output_option("the model, by custom NAME.shrom"), rejected_option(rejected),
                                   option("from", from, "MODEL", "train this model further on INPUT")}},
                                 {"The fit", options_of(options)},
                                 inputs.options()},
                                1);
  as_usage_error([&] { validate(options); });
  const std::filesystem::path checkpoint = io::is_stream(call.output()) ? "" : call.output() += ".checkpoint";
  if (!checkpoint.empty()) call.will_write(checkpoint);
  io::check_writable(call.output());
  std::optional<Model> start;
  if (!from.empty()) {
    start = Model::load(from);
    FitOptions inherited = further_options(*start);
    for (const Option& entry : options_of(options)) {
      if (call.given(entry.name)) set_option(options_of(inherited), entry.name, entry.get());
    }
    options = inherited;
  }
  Shapes shapes = inputs.read(call, paths);
  const Screening screening = screen(shapes, options.screening, options.representation, call.execution());
  report_screening(call, shapes, screening, rejected);

  const FitControl control{.execution = call.execution(),
                           .checkpoint = checkpoint,
                           .start = start ? &*start : nullptr,
                           .screening = &screening};
  Model model;
  try {
    model = fit(std::move(shapes), options, control);
  } catch (const Cancelled&) {
    throw Cancelled(std::filesystem::exists(control.checkpoint) ? "stopped; the same command goes on from here"
                                                                : "stopped");
  }
  try {
    model.save(call.output());
  } catch (const Error& error) {
    if (!std::filesystem::exists(control.checkpoint)) throw;
    throw Error(text(error.what(), ". Training is kept in ", control.checkpoint.string(),
                     "; once there is room, the same command finishes from there"));
  }
  std::filesystem::remove(control.checkpoint);

  report_model(call, model);
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  call.json.set("output", call.output().string()).set("seconds", seconds);
  call.say(text("Wrote ", call.output().string(), " after ", brief(seconds), " s."));
}

}  // namespace

const Command fit_command{
    "fit",
    "INPUT... -o model.shrom [--recipe R] [--dim D] [--seed S]",
    "learn a latent space from a corpus of shapes",
    "Screens the shapes, holds a tenth out, learns a model from the rest, and scores it beside POD and PCA.\n"
    "With sequences and times it also learns in-between frames, and with parameters it learns to predict.\n"
    "After Ctrl-C or a kill, the same command goes on from OUTPUT.checkpoint to the same model.\n"
    "Values in brackets are those of the recipe: try `shrom fit --recipe paper --help-all`.",
    run_fit,
    "output|from|recipe|dim|seed|holdout|remove-rotation|metric|steps|table|pattern|split-bodies|pixel-size|frame-"
    "rate"};

}  // namespace shrom::cli
