#include <shrom/campaign.hpp>
#include <shrom/nn/gaussian_process.hpp>

#include <map>
#include <set>

namespace shrom {
namespace {

using geometry::Shapes;
using Parameter = ParameterSpace::Parameter;

/// The position of a word among names: of the very same, or else of one in another letter case.
Index position_among(std::string_view word, const std::vector<std::string>& names) {
  const auto exact = std::ranges::find(names, word);
  return exact != names.end() ? exact - names.begin() : parse_choice(word, joined(names, "|"));
}

/// Of frames at one time the last is kept, as a solver that is restarted writes its state again.
void order_by_time(const Shapes& shapes, std::vector<Index>& run) {
  const auto time_of = [&](Index i) { return shapes.time[i]; };
  std::ranges::reverse(run);
  std::ranges::stable_sort(run, {}, time_of);
  run.erase(std::unique(run.begin(), run.end(), [&](Index a, Index b) { return time_of(a) == time_of(b); }), run.end());
}

/// The listed shapes by sequence, or else by their parameters, each group in order of time.
std::vector<std::vector<Index>> group_into_runs(const Shapes& shapes, std::span<const Index> rows) {
  std::map<std::pair<std::string, std::vector<double>>, std::size_t> run_of;
  std::vector<std::vector<Index>> runs;
  for (const Index i : rows) {
    std::vector<double> setting;
    if (!shapes.parameter_names.empty())
      setting.assign(shapes.parameters.row(i).begin(), shapes.parameters.row(i).end());
    const auto is_missing = [](double value) { return !std::isfinite(value); };
    if (std::ranges::any_of(setting, is_missing) || (!shapes.time.empty() && is_missing(shapes.time[i]))) continue;
    // Without times, each shape is a run of its own.
    const std::string name = shapes.time.empty()       ? std::to_string(i)
                             : shapes.sequence.empty() ? ""
                                                       : shapes.sequence[i];
    if (!shapes.sequence.empty()) setting.clear();
    const auto [entry, is_new] = run_of.try_emplace({name, setting}, runs.size());
    if (is_new) runs.emplace_back();
    runs[entry->second].push_back(i);
  }
  for (std::vector<Index>& run : runs) {
    if (!shapes.time.empty()) order_by_time(shapes, run);
  }
  return runs;
}

/// The parameters that are settings. One that changes within most runs, such as a solver's step, is none. If one
/// changes within a few, those runs are taken out.
std::vector<Index> find_settings(const Shapes& shapes, Runs& runs) {
  constexpr double rounding = 1e-4;  // Of the range among the runs.
  std::vector<Index> settings;
  for (Index p = 0; p < std::ssize(shapes.parameter_names); ++p) {
    const auto value_of = [&](Index i) { return shapes.parameters(i, p); };
    const auto first_value = [&](const std::vector<Index>& run) { return value_of(run[0]); };
    const double range = first_value(*std::ranges::max_element(runs.frames, {}, first_value)) -
                         first_value(*std::ranges::min_element(runs.frames, {}, first_value));
    const auto changes_in = [&](const std::vector<Index>& run) {
      const auto [least, most] = std::ranges::minmax(run, {}, value_of);
      return value_of(most) - value_of(least) > rounding * range;
    };
    if (2 * std::ranges::count_if(runs.frames, changes_in) > std::ssize(runs.frames)) {
      runs.remarks.push_back(text("kriging passes over ", shapes.parameter_names[p], ", which changes within runs"));
      continue;
    }
    settings.push_back(p);
    if (const std::size_t count = std::erase_if(runs.frames, changes_in); count > 0)
      runs.remarks.push_back(
          text("kriging leaves out the ", count, " runs in which ", shapes.parameter_names[p], " changes"));
  }
  return settings;
}

/// The names in a column of text if it is a category: each run has one, and on average a name serves two runs or more.
std::vector<std::string> categories_in(const geometry::Note& note, std::span<const std::vector<Index>> runs) {
  constexpr std::size_t most_categories = 16;
  std::set<std::string> names;
  for (const std::vector<Index>& run : runs) {
    const std::string& name = note.values[run[0]];
    if (name.empty() || std::ranges::any_of(run, [&](Index i) { return note.values[i] != name; })) return {};
    names.insert(name);
  }
  if (names.size() < 2 || names.size() > std::min(most_categories, runs.size() / 2)) return {};
  return {names.begin(), names.end()};
}

/// Whether the values span a wide range, and lie more evenly in their logarithm.
bool is_spread_by_logarithm(Parameter parameter, const Matrix& values) {
  constexpr double wide = 5;  // The ratio of the greatest value to the least.
  if (parameter.low <= 0.0 || parameter.high <= wide * parameter.low) return false;
  const auto lopsidedness = [&](bool logarithmic) {
    parameter.logarithmic = logarithmic;
    return std::abs(values.unaryExpr([&](double value) { return parameter.part_of(value); }).mean() - 0.5);
  };
  return lopsidedness(true) <= lopsidedness(false);
}

}  // namespace

std::vector<std::string> Parameter::names_of(std::span<const double> positions) const {
  std::vector<std::string> names;
  names.reserve(positions.size());
  for (const double position : positions) names.push_back(categories[static_cast<std::size_t>(position)]);
  return names;
}

double Parameter::at(double part) const {
  if (part == 1.0) return high;  // Exactly.
  return logarithmic ? low * std::pow(high / low, part) : std::lerp(low, high, part);
}

double Parameter::part_of(double value) const {
  constexpr double furthest = 10;  // Ranges. It stands for a value that has no logarithm.
  if (low == high) return 0.5;
  if (!logarithmic) return (value - low) / (high - low);
  return value > 0.0 ? std::log(value / low) / std::log(high / low) : -furthest;
}

double Parameter::parse(std::string_view word) const {
  return with_place(
      [&] { return name; },
      [&] { return categories.empty() ? parse_number(word) : static_cast<double>(position_among(word, categories)); });
}

std::vector<std::string> ParameterSpace::names() const {
  std::vector<std::string> all;
  all.reserve(parameters.size());
  for (const Parameter& parameter : parameters) all.push_back(parameter.name);
  return all;
}

Index ParameterSpace::find(std::string_view name) const { return position_among(name, names()); }

Matrix ParameterSpace::to_inputs(const MatrixView& settings) const {
  const double span = std::sqrt(12.0);  // Values that are spread evenly over it have a standard deviation of 1.
  std::vector<Row> columns;
  for (Index p = 0; p < size(); ++p) {
    const Parameter& parameter = parameters[p];
    const Row values = settings.col(p).transpose();
    for (std::size_t c = 0; c < parameter.categories.size(); ++c)
      columns.emplace_back((values.array() == static_cast<double>(c)).cast<double>());
    if (parameter.categories.empty() && parameter.low < parameter.high)
      columns.emplace_back(values.unaryExpr([&](double value) { return span * (parameter.part_of(value) - 0.5); }));
  }
  Matrix inputs(settings.rows(), columns.size());
  for (Index c = 0; c < inputs.cols(); ++c) inputs.col(c) = columns[c].transpose();
  // Rounded, so that other units, whose last digits differ, give the very same inputs.
  constexpr double grain = 0x1p16;
  return (inputs.array() * grain).round() / grain;
}

Runs find_runs(const Shapes& shapes, std::span<const Index> rows) {
  Runs runs{.frames = group_into_runs(shapes, rows)};
  if (runs.frames.empty()) return runs;
  const std::vector<Index> settings = find_settings(shapes, runs);
  const Index count = std::ssize(runs.frames);
  const auto add = [&](Parameter parameter, const auto& value_of) {
    runs.settings.conservativeResize(count, runs.space.size() + 1);
    auto column = runs.settings.rightCols(1);
    for (Index r = 0; r < count; ++r) column(r, 0) = value_of(runs.frames[r][0]);
    parameter.low = column.minCoeff();
    parameter.high = column.maxCoeff();
    parameter.logarithmic = is_spread_by_logarithm(parameter, column);
    runs.space.parameters.push_back(std::move(parameter));
  };
  runs.settings.resize(count, 0);
  for (const Index p : settings) add({shapes.parameter_names[p]}, [&](Index i) { return shapes.parameters(i, p); });
  for (const geometry::Note& note : shapes.notes) {
    const std::vector<std::string> names = categories_in(note, runs.frames);
    if (!names.empty())
      add({note.name, names}, [&](Index i) { return static_cast<double>(position_among(note.values[i], names)); });
  }
  return runs;
}

void keep_runs(Runs& runs, std::span<const Index> kept) {
  std::vector<std::vector<Index>> frames;
  frames.reserve(kept.size());
  for (const Index r : kept) frames.push_back(runs.frames[r]);
  runs.frames = std::move(frames);
  runs.settings = select_rows(runs.settings, kept);
  for (Index p = 0; p < runs.space.size(); ++p) {
    runs.space.parameters[p].low = runs.settings.col(p).minCoeff();
    runs.space.parameters[p].high = runs.settings.col(p).maxCoeff();
  }
}

void choose_logarithms(ParameterSpace& space, const MatrixView& settings, const MatrixView& gram,
                       double independent_outputs) {
  constexpr double narrow = 1.5;  // Over a smaller ratio, the logarithm is as good as straight.
  constexpr double evidence = 2;  // In cost. It takes a likelihood e times as great to overturn the first guess.
  const auto cost = [&] { return nn::fit_covariance(space.to_inputs(settings), gram, independent_outputs).cost; };
  double least = cost();
  for (Parameter& parameter : space.parameters) {
    if (!parameter.categories.empty() || parameter.low <= 0.0 || parameter.high < narrow * parameter.low) continue;
    parameter.logarithmic = !parameter.logarithmic;
    const double other = cost();
    if (other < least - evidence) {
      least = other;
    } else {
      parameter.logarithmic = !parameter.logarithmic;
    }
  }
}

}  // namespace shrom
