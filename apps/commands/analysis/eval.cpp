#include <shrom/evaluation.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "commands/surrogate/outcome_scores.hpp"

#include <iomanip>

namespace shrom::cli {
namespace {

std::string figure_cell(double value) {
  return value == std::round(value) && std::abs(value) < 1e9 ? text(std::llround(value)) : brief(value);
}

void print_evaluation(Call& call, const Evaluation& result) {
  const auto line = [&](std::string_view name, const std::array<std::string, 5>& cells, std::string_view meaning) {
    std::string row = text(std::left, std::setw(25), name);
    for (std::size_t c = 0; c < cells.size(); ++c) row += text(std::setw(c == 3 ? 6 : 10), cells[c]);
    call.say(text(row, meaning.empty() ? "" : "  ", meaning));
  };
  std::string_view group;
  for (const Measure& measure : measures()) {
    const std::string name(measure.name);
    const bool of_shapes = result.corpus.contains(name);
    if (!of_shapes && !result.model.contains(name)) continue;
    if (std::exchange(group, measure.group) != measure.group) {
      call.say("");
      line(group, {of_shapes ? "value" : "model", of_shapes ? "" : "POD", of_shapes ? "" : "PCA x,y", "best", "chance"},
           "");
    }
    const auto cell = [&](const Figures& figures) { return figure_cell(figure(figures, name)); };
    line("  " + name,
         {cell(of_shapes ? result.corpus : result.model), of_shapes ? "" : cell(result.pod),
          of_shapes ? "" : cell(result.pca_xy), std::string(measure.good),
          result.chance.contains(name) ? cell(result.chance) : std::string(measure.chance)},
         measure.meaning);
  }
  for (const auto& [name, value] : result.corpus) {
    if (name.starts_with("entropy_")) line("    " + name, {figure_cell(value), "", "", "1", ""}, "");
  }
}

void run_eval(Call& call) {
  EvalOptions options;
  Inputs inputs;
  const auto paths = call.parse({{"Options", options_of(options)}, inputs.options()}, 2);
  const Model model = Model::load(paths[0]);
  const Evaluation result = evaluate(model, inputs.read(call, std::span(paths).subspan(1)), options, call.execution());

  call.json.set("shapes", result.shapes).set("sampled", result.sampled).set("dim", model.dimension());
  call.json.set("neighbours", options.neighbours).set("clusters", options.clusters);
  for (const auto& [name, value] : result.all_figures()) call.json.set(name, value);
  call.json.set("remarks", result.remarks).set("dimension_verdict", result.dimension_verdict);

  call.say(text(result.shapes, " shapes in a latent of dimension ", model.dimension(), "; ", options.neighbours,
                " neighbours, ", options.clusters, " clusters."));
  for (const std::string& remark : result.remarks) call.say("Note: " + remark + ".");
  print_evaluation(call, result);
  if (!result.dimension_verdict.empty()) call.say("\n" + result.dimension_verdict);
  if (!result.outcomes.empty()) call.say("");
  print_outcome_scores(call, result.outcomes);
}

}  // namespace

const Command eval_command{
    "eval", "MODEL INPUT...", "judge a model on some shapes, beside POD and PCA",
    "Scores reconstruction, neighbourhoods, clusters, the latent's geometry and the shapes themselves. Give it\n"
    "shapes that the model was not trained on. The two linear models come from the model's training shapes.",
    run_eval};

}  // namespace shrom::cli
