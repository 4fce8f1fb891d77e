#include <shrom/design.hpp>
#include <shrom/io/table.hpp>

#include "cli/inputs.hpp"
#include "commands.hpp"

namespace shrom::cli {
namespace {

/// An option that adds bounds, as NAME=VALUE or NAME=LOW:HIGH, each time that it is given.
Option bounds_option(std::string name, std::string form, std::string help, std::vector<Bound>& bounds) {
  const auto add = [&bounds](std::string_view list) {
    for (const std::string_view entry : split(list, ',')) {
      const std::size_t equals = entry.rfind('=');
      const std::vector<std::string_view> ends = split(entry.substr(equals + 1), ':');
      require(equals != std::string_view::npos && !ends.empty() && ends.size() <= 2, "'", entry,
              "' is neither NAME=VALUE nor NAME=LOW:HIGH");
      bounds.push_back({std::string(entry.substr(0, equals)),
                        ends.front().empty() ? -HUGE_VAL : parse_number(ends.front()),
                        ends.back().empty() ? HUGE_VAL : parse_number(ends.back())});
    }
  };
  return {std::move(name), std::move(form), std::move(help), nullptr, add};
}

void run_design(Call& call) {
  Inputs inputs;
  DesignOptions options;
  std::string outlines_file;
  const auto paths = call.parse(
      {{"Options",
        {call.output_option("the settings, as CSV"),
         bounds_option("fix", "NAME=VALUE", "hold a parameter; may be repeated", options.bounds),
         bounds_option("bound", "NAME=LOW:HIGH", "limit a parameter; either end may be left out", options.bounds),
         option("count", options.count, {1, 1000}, "the most settings for each target"),
         option("any-size", options.any_size, "match the shape alone, for a target in other units"),
         option("outlines", outlines_file, "OUT", "also write the shapes that the settings are predicted to give"),
         option("starts", options.starts, {1, 10'000}, "of the search"),
         option("steps", options.steps, {1, 100'000}, "from each start"),
         option("seed", options.seed, {0}, "of the starts")}},
       inputs.options()},
      2);
  io::check_writable(call.output());
  if (!outlines_file.empty()) io::check_shapes_output(outlines_file);
  const Model model = Model::load(paths[0]);
  const ParameterMap& map = parameter_map_of(model);
  const Shapes targets = inputs.read(call, std::span(paths).subspan(1));
  options.starts = std::max(options.starts, 2 * options.count);

  std::vector<std::vector<std::string>> table{{"target", "rank"}};
  table[0].insert(table[0].end(), map.names.begin(), map.names.end());
  table[0].insert(table[0].end(), {"iou", "error_bound", "outside"});
  io::CsvWriter csv(call.output());
  for (const std::string& name : table[0]) csv.cell(name);
  csv.end_row();
  Shapes outlines;
  outlines.y_down = model.y_points_down();
  std::vector<Json> rows;
  for (Index t = 0; t < targets.size(); ++t) {
    call.execution().report("designing", t, targets.size());
    const Design found = with_place([&] { return targets.place(t); },
                                    [&] {
                                      return design(model, targets[t], options, {call.execution().threads},
                                                    targets.pixel_size.value_or(0.0));
                                    });
    if (found.iou[0] < 0.7) {
      call.notice(targets.place(t) + ": no setting comes close to it" +
                  (options.any_size ? "" : "; if it is in other units than the corpus, give --any-size"));
    }
    for (Index i = 0; i < found.parameters.rows(); ++i) {
      std::vector<double> values(found.parameters.row(i).begin(), found.parameters.row(i).end());
      values.insert(values.end(), {found.iou[i], found.prediction.errors[i], found.prediction.outside[i] ? 1.0 : 0.0});
      csv.cell(targets.name(t));
      csv.cell(i + 1);
      Json& row = rows.emplace_back().set("target", targets.name(t)).set("rank", i + 1);
      table.push_back({targets.name(t), text(i + 1)});
      for (const double value : values) {
        csv.cell(value);
        row.set(table[0][table.back().size()], value);
        table.back().push_back(brief(value));
      }
      table.back().back() = found.prediction.outside[i] ? "yes" : "no";
      csv.end_row();
      outlines.add(found.prediction.shapes[i]);
      outlines.id.push_back(text(targets.name(t), "-", i + 1));
    }
  }
  if (!outlines_file.empty()) io::write_shapes(outlines_file, outlines);
  csv.commit();
  call.json.set("settings", rows).set("output", call.output().string());
  table.resize(std::min<std::size_t>(table.size(), 21));
  call.say(tabulate(table));
  call.say(text("Wrote ", rows.size(), " settings to ", call.output().string(),
                "; iou is that of the predicted shape with the target."));
}

}  // namespace

const Command design_command{
    "design", "MODEL TARGET... -o parameters.csv [--fix NAME=VALUE] [--bound NAME=LOW:HIGH]",
    "find parameters that produce a shape",
    "Returns several distinct settings for each target outline, best first. Parameters without bounds range over what\n"
    "the corpus sampled. `predict` and `simulate --parameters` read the table as it is.",
    run_design};

}  // namespace shrom::cli
