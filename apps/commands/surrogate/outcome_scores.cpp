#include "commands/surrogate/outcome_scores.hpp"

namespace shrom::cli {

void print_outcome_scores(Call& call, const Figures& figures) {
  constexpr std::string_view prefix = "outcome_";
  constexpr std::string_view suffix = "_plain";
  if (!figures.contains("outcome_runs")) return;
  std::vector<std::vector<std::string>> table{{"quantity", "right", "RMS error", "by guessing", "in its 90% band"}};
  for (const auto& [key, plain] : figures) {
    if (!key.starts_with(prefix) || !key.ends_with(suffix)) continue;
    const std::string stem = key.substr(0, key.size() - suffix.size());
    table.push_back({stem.substr(prefix.size()), brief(figure(figures, stem + "_right")),
                     brief(figure(figures, stem + "_error")), brief(plain), brief(figure(figures, stem + "_covered"))});
  }
  call.say(text("Outcomes of ", figure(figures, "outcome_runs"), " held-out runs, each predicted from ",
                figure(figures, "outcome_known_runs"), " others. Guessing gives the commoner answer, or the mean."));
  call.say(tabulate(table));
}

}  // namespace shrom::cli
