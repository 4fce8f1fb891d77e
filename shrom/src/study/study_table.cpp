#include <shrom/core/statistics.hpp>
#include <shrom/io/table.hpp>
#include <shrom/study_table.hpp>

#include <iomanip>

namespace shrom {
namespace {

/// The decimals that give a number of this size about three significant digits.
int decimals_for(double size) {
  if (size >= 10) return 1;
  return size > 0.0 && size < 0.1 ? 4 : 3;
}

/// A gap in pooled standard deviations, kept to two digits before the point.
std::string gap_text(double gap) {
  if (std::abs(gap) < 99.95) return text(std::showpos, std::fixed, std::setprecision(1), gap);
  return gap > 0 ? ">99" : "<-99";
}

std::string markdown_cell(const Estimate& estimate) {
  if (std::isnan(estimate.mean)) return "-";
  const double size = std::abs(estimate.mean);
  const int exponent = size > 0.0 && size < 1e-3 ? static_cast<int>(std::floor(std::log10(size))) : 0;
  const auto number = [&](double value) {
    const int decimals = exponent != 0 ? 2 : decimals_for(size);
    return text(std::fixed, std::setprecision(decimals), value / std::pow(10.0, exponent),
                exponent != 0 ? text("e", exponent) : "");
  };
  std::string cell = number(estimate.mean);
  if (!std::isnan(estimate.sd)) cell += " ± " + number(estimate.sd);
  if (std::isnan(estimate.pooled_sds)) return cell;
  const std::string gap = gap_text(estimate.pooled_sds);
  return cell + (estimate.significant() ? " (**" + gap + "**)" : " (" + gap + ")");
}

std::string markdown_text(std::string_view words) {
  std::string escaped;
  for (const char letter : words) {
    if (std::string_view("\\|*_<[`").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

StudyTable summarise(Study study, const std::vector<std::vector<Figures>>& runs) {
  StudyTable table{std::move(study), std::ssize(runs.front()), std::vector<std::vector<Estimate>>(runs.size())};
  std::vector<std::string> kept;
  for (const std::string& measure : table.study.measures) {
    std::vector<Estimate> column;
    for (const std::vector<Figures>& seeds : runs) {
      std::vector<double> values(seeds.size());
      std::ranges::transform(seeds, values.begin(), [&](const Figures& figures) { return figure(figures, measure); });
      column.push_back({core::mean(values), core::standard_deviation(values), NAN});
    }
    if (std::ranges::all_of(column, [](const Estimate& estimate) { return std::isnan(estimate.mean); })) continue;
    kept.push_back(measure);
    for (Index row = 0; row < std::ssize(column); ++row) {
      const Index reference = table.study.arms[row].reference;
      const double gap = column[row].mean - column[reference].mean;
      const double pooled = std::hypot(column[row].sd, column[reference].sd) / std::sqrt(2.0);
      if (row != reference) column[row].pooled_sds = gap == 0.0 && pooled == 0.0 ? 0.0 : gap / pooled;
      table.estimates[row].push_back(column[row]);
    }
  }
  table.study.measures = std::move(kept);
  return table;
}

std::string to_markdown(std::span<const StudyTable> tables) {
  std::string page;
  for (const StudyTable& table : tables) {
    const Study& study = table.study;
    page += "## " + markdown_text(study.title) + "\n\n";
    if (study.measures.empty()) {
      page += "None of its measures applies to these shapes.\n\n";
      continue;
    }
    std::string rule = "|---|";
    page += "| |";
    for (const std::string& measure : study.measures) {
      page += " `" + measure + "` |";
      rule += "---|";
    }
    page += "\n" + rule + "\n";
    for (Index row = 0; row < std::ssize(study.arms); ++row) {
      const std::string_view mark = study.arms[row].reference == row ? "*" : "";
      page += text("| ", mark, markdown_text(study.arms[row].label), mark, " |");
      for (const Estimate& estimate : table.estimates[row]) page += " " + markdown_cell(estimate) + " |";
      page += '\n';
    }
    page += '\n';
  }
  if (tables.empty()) return page;
  if (tables.front().seeds == 1) return page + "One seed, so there is no spread and no verdict.\n";
  return page + text("Mean ± sample standard deviation over ", tables.front().seeds,
                     " seeds. In brackets is the gap to the row in italics above, in pooled\n"
                     "standard deviations. It is bold, and called significant, if it exceeds 2.\n");
}

void write_study_csv(const std::filesystem::path& path, std::span<const StudyTable> tables) {
  io::CsvWriter csv(path);
  for (const char* name :
       {"study", "row", "settings", "measure", "reference", "mean", "sd", "pooled_sds", "seeds", "significant"})
    csv.cell(name);
  csv.end_row();
  for (const StudyTable& table : tables) {
    const Study& study = table.study;
    for (std::size_t row = 0; row < study.arms.size(); ++row) {
      const Arm& arm = study.arms[row];
      for (std::size_t m = 0; m < study.measures.size(); ++m) {
        const Estimate& estimate = table.estimates[row][m];
        for (const std::string& words :
             {study.name, arm.label, arm.settings, study.measures[m], study.arms[arm.reference].label})
          csv.cell(words);
        for (const double value : {estimate.mean, estimate.sd, estimate.pooled_sds}) csv.cell(value);
        csv.cell(table.seeds);
        csv.cell(std::isnan(estimate.pooled_sds) ? "" : estimate.significant() ? "yes" : "no");
        csv.end_row();
      }
    }
  }
  csv.commit();
}

}  // namespace shrom
