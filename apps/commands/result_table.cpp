#include "commands/result_table.hpp"

namespace shrom::cli {
namespace {

std::string cell_for_people(const io::Column& column, Index row) {
  if (const auto* texts = std::get_if<io::Column::Texts>(&column.values)) return (*texts)[row];
  const double number = std::get<io::Column::Numbers>(column.values)[row];
  if (column.name == "outside") return number > 0 ? "yes" : "no";
  return number == std::round(number) ? text(number) : brief(number);
}

}  // namespace

void report_table(Call& call, const std::string& key, const io::Columns& results) {
  constexpr Index most_shown = 40;
  std::vector<std::vector<std::string>> table(1 + std::min(results.rows(), most_shown));
  std::vector<Json> rows(results.rows());
  for (const io::Column& column : results) {
    table[0].push_back(column.name);
    for (Index i = 0; i < results.rows(); ++i) {
      std::visit([&](const auto& values) { rows[i].set(column.name, values[i]); }, column.values);
      if (i < most_shown) table[1 + i].push_back(cell_for_people(column, i));
    }
  }
  call.json.set(key, rows);
  call.say(tabulate(table));
  if (results.rows() > most_shown) call.say(text("  and ", results.rows() - most_shown, " more"));
}

}  // namespace shrom::cli
