#include <shrom/core/kernels.hpp>
#include <shrom/io/archive.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"

namespace shrom::cli {
namespace {

void run_info(Call& call) {
  Inputs inputs;
  const auto paths = call.parse({inputs.options()}, 1, 1);
  const bool is_model = Model::is_file(paths[0]);
  call.json.set("kind", is_model ? "model" : "shapes");
  if (!is_model) return report_shapes(call, inputs.read(call, paths));

  Model model = Model::load(paths[0]);
  call.json.set("format_version", io::Archive(paths[0]).number("format_version")).set("kernels", core::kernels().name);
  report_model(call, model);
  FitOptions plain = recipe(model.options.recipe);
  const std::vector<Option> usual = options_of(plain);
  const std::vector<Option> used = options_of(model.options);
  Json options;
  std::string changed;
  for (std::size_t i = 0; i < used.size(); ++i) {
    options.set(used[i].name, used[i].get());
    if (used[i].get() != usual[i].get()) changed += text(" --", used[i].name, "=", used[i].get());
  }
  call.json.set("options", options);
  if (!changed.empty()) call.say("Options beyond the recipe:" + changed);
  if (model.parameters.size() == 0) return;
  std::vector<std::vector<std::string>> table{{"sampled range", "from", "to"}};
  std::vector<double> lows;
  std::vector<double> highs;
  for (const auto& [name, categories, logarithmic, low, high] : model.parameters.parameters) {
    if (categories.empty()) table.push_back({name, brief(low), brief(high)});
    if (!categories.empty()) table.push_back({name, categories.front(), categories.back()});
    lows.push_back(low);
    highs.push_back(high);
  }
  call.json.set("parameters_low", lows).set("parameters_high", highs);
  call.say(tabulate(table));
}

}  // namespace

const Command info_command{"info", "FILE", "describe a model, or a file of shapes",
                           "For a model: its recipe, options and held-out scores. For shapes: counts and attributes.",
                           run_info};

}  // namespace shrom::cli
