// Design as the interfaces offer it: options by name in, and a table out.

#include <shrom/design.hpp>
#include <shrom/io/text.hpp>

namespace shrom {
namespace {

/// Below this IoU, a predicted shape does not look like its target.
constexpr double close_iou = 0.7;

/// An option that adds bounds, as NAME=VALUE or NAME=LOW:HIGH, each time that it is given.
Option bounds_option(std::string name, std::string form, std::string help, std::vector<Bound>& bounds) {
  const auto add = [&bounds](std::string_view list) {
    for (const std::string_view entry : split(list, ',')) {
      const std::size_t equals = entry.rfind('=');
      const std::vector<std::string_view> ends = split(entry.substr(equals + 1), ':');
      require(equals != std::string_view::npos && !ends.empty() && ends.size() <= 2, "'", entry,
              "' is neither NAME=VALUE nor NAME=LOW:HIGH");
      if (ends.size() == 1 && !io::is_number(ends[0])) {
        bounds.push_back({std::string(entry.substr(0, equals)), 0.0, 0.0, std::string(ends[0])});
        continue;
      }
      bounds.push_back({std::string(entry.substr(0, equals)),
                        ends.front().empty() ? -HUGE_VAL : parse_number(ends.front()),
                        ends.back().empty() ? HUGE_VAL : parse_number(ends.back())});
    }
  };
  return {std::move(name), std::move(form), std::move(help), nullptr, add};
}

}  // namespace

Range Bound::within(Range sampled) const {
  require(low <= high, "the bounds of ", name, " are out of order: ", low, " to ", high);
  return {std::isinf(low) ? std::min(sampled.low, high) : low, std::isinf(high) ? std::max(sampled.high, low) : high};
}

std::vector<Option> options_of(std::vector<Bound>& bounds) {
  return {bounds_option("fix", "NAME=VALUE", "hold a parameter; may be repeated", bounds),
          bounds_option("bound", "NAME=LOW:HIGH", "limit a parameter; either end may be left out", bounds)};
}

std::vector<Option> options_of(DesignOptions& options) {
  const auto add_wants = [&options](std::string_view list) {
    for (const std::string_view want : split(list, ',')) options.wants.emplace_back(want);
  };
  std::vector<Option> all = options_of(options.bounds);
  all.insert(all.end(), {{"want", "Q=X", "in place of a target; also Q<=X, Q>=X, Q=max, Q=min; may be repeated",
                          nullptr, add_wants},
                         option("tolerance", options.tolerance, {0, 1}, "the part of X by which Q=X may be missed"),
                         option("count", options.count, {1, 1000}, "the most settings for each target"),
                         option("any-size", options.any_size, "match the shape alone, for a target in other units"),
                         option("starts", options.starts, {1, 10'000}, "of the search"),
                         option("steps", options.steps, {1, 100'000}, "from each start"),
                         option("seed", options.seed, {0}, "of the starts")});
  return all;
}

Designs design(const Model& model, const Shapes& targets, const DesignOptions& options, const Execution& execution) {
  require(options.wants.empty(), "a design has either targets or option `want`, and not both");
  const ParameterSpace& space = parameters_of(model);
  std::vector<std::string> names = space.names();
  names.insert(names.begin(), "rank");
  names.insert(names.end(), {"iou", "error_bound", "outside"});
  io::Column::Texts target_names;
  std::vector<io::Column::Numbers> numbers(names.size());
  Designs all;

  for (Index t = 0; t < targets.size(); ++t) {
    execution.report("designing", t, targets.size());
    const auto search = [&] {
      return design(model, targets[t], options, {execution.threads}, targets.pixel_size.value_or(0.0));
    };
    const Design found = with_place([&] { return targets.place(t); }, search);
    if (found.iou[0] < close_iou) {
      execution.tell_of(
          {t}, "target-missed",
          text(targets.place(t), ": no setting comes close to it",
               options.any_size ? "" : "; if it is in other units than the corpus, give option `any-size`"));
    }
    all.outlines.set_scene(found.prediction.shapes);
    for (Index i = 0; i < found.parameters.rows(); ++i) {
      Row row(names.size());
      row << static_cast<double>(i + 1), found.parameters.row(i), found.iou[i], found.prediction.errors[i],
          found.prediction.outside[i] ? 1.0 : 0.0;
      for (Index c = 0; c < row.size(); ++c) numbers[c].push_back(row[c]);
      target_names.push_back(targets.name(t));
      all.outlines.add(found.prediction.shapes[i]);
      all.outlines.id.push_back(text(targets.name(t), "-", i + 1));
    }
  }

  all.settings.push_back({"target", std::move(target_names)});
  for (std::size_t c = 0; c < names.size(); ++c) all.settings.push_back({names[c], std::move(numbers[c])});
  for (Index p = 0; p < space.size(); ++p) {
    io::Column& column = all.settings[2 + p];  // After target and rank.
    if (space.parameters[p].categories.empty()) continue;
    column.values = space.parameters[p].names_of(std::get<io::Column::Numbers>(column.values));
  }
  return all;
}

}  // namespace shrom
