// From the tables of `measure` to one row of numbers a run.

#include "surrogate/outcomes/record.hpp"

#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/measurement.hpp>

#include <numeric>

namespace shrom {
namespace {

constexpr std::string_view main_drop_columns =
    "volume|speed|x|y|velocity_x|velocity_y|area|perimeter|surface|equivalent_diameter|length|width|circularity|"
    "solidity|neck|contact_width|contact_angle_left|contact_angle_right";

/// The main drop of one run, in the frames that have a body.
struct MainDrop {
  std::vector<Index> rows;  ///< Of the table of bodies.
  std::vector<double> times;
  double greatest_amount = 0.0;  ///< Of all bodies of a frame together.

  [[nodiscard]] std::vector<double> series(const io::Columns& bodies, std::string_view column) const {
    const std::vector<double>& all = bodies.numbers(column);
    std::vector<double> values;
    values.reserve(rows.size());
    for (const Index row : rows) values.push_back(all[row]);
    return values;
  }
};

/// The runs as films named 0, 1, ..., with nothing else that describes them.
geometry::Shapes runs_as_films(const geometry::Shapes& shapes, const Runs& runs) {
  std::vector<Index> rows;
  std::vector<std::string> sequence;
  for (std::size_t r = 0; r < runs.frames.size(); ++r) {
    rows.insert(rows.end(), runs.frames[r].begin(), runs.frames[r].end());
    sequence.resize(rows.size(), std::to_string(r));
  }
  geometry::Shapes films = shapes.select_named(rows);
  films.sequence = std::move(sequence);
  films.time.resize(rows.size(), 0.0);
  return films;
}

/// As in `measure`, the main drop is the largest free body, unless that is small beside one on a wall.
std::vector<MainDrop> find_main_drops(const io::Columns& bodies, Index runs) {
  constexpr double attached_weight = 0.25;
  const std::vector<std::string>& sequence = bodies.texts("sequence");
  const std::vector<double>& number = bodies.numbers("body");
  const std::vector<double>& time = bodies.numbers("time");
  const std::vector<double>& attached = bodies.numbers("attached");
  const std::vector<double>& volume = bodies.numbers("volume");
  const std::vector<double>& area = bodies.numbers("area");
  const auto amount = [&](Index row) { return std::isnan(volume[row]) ? area[row] : volume[row]; };
  // Of a drop and its mirror image, whose amounts differ by rounding, the same one must win in every run.
  const std::vector<double>& x = bodies.numbers("x");
  const std::vector<double>& y = bodies.numbers("y");
  const auto outranks = [&](Index a, Index b) {
    constexpr double tie = 1e-4;
    const auto weight = [&](Index row) { return amount(row) * (attached[row] > 0 ? attached_weight : 1.0); };
    if (std::abs(weight(a) - weight(b)) > tie * weight(b)) return weight(a) > weight(b);
    return x[a] + y[a] > x[b] + y[b];
  };

  std::vector<MainDrop> drops(runs);
  double frame_amount = 0.0;
  for (Index row = 0; row < bodies.rows(); ++row) {
    MainDrop& drop = drops[std::stoul(sequence[row])];
    if (number[row] == 0) {
      drop.rows.push_back(row);
      drop.times.push_back(time[row]);
      frame_amount = 0.0;
    }
    if (outranks(row, drop.rows.back())) drop.rows.back() = row;
    frame_amount += amount(row);
    drop.greatest_amount = std::max(drop.greatest_amount, frame_amount);
  }
  return drops;
}

/// The least of the values that are not NaN, and of `start`.
double least_known(std::span<const double> values, double start) {
  for (const double value : values) start = std::fmin(start, value);
  return start;
}

/// How long before the run's end something happened: the log of the ratio of the two times since its start.
double earliness(const MainDrop& drop, double time) {
  const double start = drop.times.front();
  return time > start ? std::log((drop.times.back() - start) / (time - start)) : NAN;
}

/// A run that breaks is the further from not breaking the earlier it does. One that does not is as far as its least
/// neck.
void add_break_up(Figures& run, const MainDrop& drop, const io::Columns& bodies) {
  const bool breaks = std::isfinite(run["breakup_time"]);
  const bool has_satellites = run["satellites"] > 0;
  const double diameter = bodies.numbers("equivalent_diameter")[drop.rows[0]];
  const double least_neck = breaks ? NAN : least_known(drop.series(bodies, "neck"), diameter);
  if (drop.rows.size() > 1) {
    run["breaks"] = breaks ? 1.0 : 0.0;
    run["breaks_margin"] = breaks ? earliness(drop, run["breakup_time"]) : least_neck;
  }
  run["has_satellites"] = has_satellites ? 1.0 : 0.0;
  run["has_satellites_margin"] = has_satellites ? std::cbrt(run["satellite_share"]) : least_neck;  // A diameter.
  run["keeps_satellites"] = run["final_satellites"] > 0 ? 1.0 : 0.0;
  run["satellite_volume"] = run["satellite_share"] * drop.greatest_amount;
}

/// Likewise by how early a drop leaves the wall, or by the least that its contact shrinks to after its widest.
void add_rebound(Figures& run, const MainDrop& drop, const io::Columns& bodies) {
  std::vector<double> widths = drop.series(bodies, "contact_width");
  const std::vector<double> attached = drop.series(bodies, "attached");
  const Index last_touch = attached.rend() - std::find(attached.rbegin(), attached.rend(), 1.0) - 1;
  const bool rebounds = last_touch >= 0 && attached.back() == 0;
  run["rebounds"] = rebounds ? 1.0 : 0.0;
  if (rebounds) {
    run["rebounds_margin"] = earliness(drop, std::midpoint(drop.times[last_touch], drop.times[last_touch + 1]));
  } else if (last_touch >= 0) {
    std::erase_if(widths, [](double width) { return std::isnan(width); });
    run["rebounds_margin"] = least_known({std::ranges::max_element(widths), widths.end()}, NAN);
  }
}

void fill_run_values(Outcomes& outcomes, const Measurement& measured, std::span<const MainDrop> drops) {
  const bool touches_wall = std::ranges::count(measured.bodies.numbers("attached"), 1.0) > 0;
  std::map<std::string, std::vector<double>> columns;
  for (Index r = 0; r < outcomes.runs(); ++r) {
    Figures run;
    for (const char* name :
         {"breakup_time", "satellites", "satellite_share", "final_satellites", "max_spread", "volume_drift"})
      run[name] = measured.summary.numbers(name)[r];
    if (!drops[r].rows.empty()) add_break_up(run, drops[r], measured.bodies);
    if (!drops[r].rows.empty() && touches_wall) add_rebound(run, drops[r], measured.bodies);
    for (const auto& [name, value] : run) columns.try_emplace(name, outcomes.runs(), NAN).first->second[r] = value;
  }
  outcomes.run_values.resize(outcomes.runs(), std::ssize(columns));
  for (const auto& [name, values] : columns) {
    outcomes.run_values.col(std::ssize(outcomes.run_names)) = as_row(std::span(values)).transpose();
    outcomes.run_names.push_back(name);
  }
}

/// Evenly from when the typical run begins to when it ends.
std::vector<double> times_spanning(const geometry::Shapes& shapes, const Runs& runs) {
  constexpr Index count = 32;  // Three or four to each swing of a drop that oscillates a few times.
  if (shapes.time.empty()) return {0.0};
  std::vector<double> starts;
  std::vector<double> ends;
  for (const std::vector<Index>& frames : runs.frames) {
    starts.push_back(shapes.time[frames.front()]);
    ends.push_back(shapes.time[frames.back()]);
  }
  const double start = core::median(starts);
  const double end = core::median(ends);
  if (start == end) return {end};
  std::vector<double> times(count);
  for (Index k = 0; k < count; ++k) times[k] = std::lerp(start, end, static_cast<double>(k) / (count - 1));
  return times;
}

/// Straight between frames. The first and last frames hold for a frame's interval, and a lone one for ever.
double value_in_run(std::span<const double> times, std::span<const double> values, double time) {
  if (times.size() < 2) return times.empty() ? NAN : values[0];
  const double interval = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  if (time < times.front() - interval || time > times.back() + interval) return NAN;
  return value_at_time(times, values, time);
}

void fill_drop_values(Outcomes& outcomes, const io::Columns& bodies, std::span<const MainDrop> drops) {
  for (const std::string_view name : split(main_drop_columns, '|')) outcomes.drop_names.emplace_back(name);
  const Index names = std::ssize(outcomes.drop_names);
  outcomes.drop_values.resize(outcomes.runs(), names * std::ssize(outcomes.times));
  for (Index r = 0; r < outcomes.runs(); ++r) {
    for (Index q = 0; q < names; ++q) {
      const std::vector<double> values = drops[r].series(bodies, outcomes.drop_names[q]);
      for (Index t = 0; t < std::ssize(outcomes.times); ++t)
        outcomes.drop_values(r, t * names + q) =
            static_cast<float>(value_in_run(drops[r].times, values, outcomes.times[t]));
    }
  }
}

}  // namespace

double value_at_time(std::span<const double> times, std::span<const double> values, double time) {
  if (time <= times.front()) return values.front();
  if (time >= times.back()) return values.back();
  const Index after = std::ranges::upper_bound(times, time) - times.begin();
  const double part = (time - times[after - 1]) / (times[after] - times[after - 1]);
  const double between = std::lerp(values[after - 1], values[after], part);
  return std::isnan(between) ? values[part < 0.5 ? after - 1 : after] : between;
}

Outcomes Outcomes::select(std::span<const Index> rows) const {
  return {space, select_rows(settings, rows),   run_names, select_rows(run_values, rows), drop_names,
          times, select_rows(drop_values, rows)};
}

Runs affordable_runs(Runs runs) {
  constexpr Index most_runs = 300;       // Kriging takes time as their cube.
  constexpr Index most_frames = 20'000;  // About a second of measuring.
  constexpr Index always_kept = 60;      // Runs, however long: a small campaign needs every one.
  const Index count = std::ssize(runs.frames);
  if (count <= always_kept) return runs;
  Index frames = 0;
  for (const std::vector<Index>& run : runs.frames) frames += std::ssize(run);
  const Index kept = std::clamp(most_frames * count / frames, always_kept, most_runs);
  keep_runs(runs, core::Random(0, "measured runs").sample(count, kept));
  return runs;
}

Outcomes measure_runs(const geometry::Shapes& shapes, const Runs& runs, std::vector<double> times,
                      const Execution& execution) {
  Outcomes outcomes{runs.space, runs.settings};
  outcomes.times = times.empty() ? times_spanning(shapes, runs) : std::move(times);
  const Measurement measured = measure(runs_as_films(shapes, runs), execution.without_notices());
  const std::vector<MainDrop> drops = find_main_drops(measured.bodies, outcomes.runs());
  fill_run_values(outcomes, measured, drops);
  fill_drop_values(outcomes, measured.bodies, drops);
  return outcomes;
}

std::optional<Outcomes> record_outcomes(const geometry::Shapes& shapes, const Execution& execution) {
  constexpr Index least_runs = 5;
  if (shapes.parameter_names.empty() && shapes.notes.empty()) return std::nullopt;
  Runs runs = affordable_runs(find_runs(shapes, core::iota(shapes.size())));
  const auto varies = [](const ParameterSpace::Parameter& parameter) { return parameter.low < parameter.high; };
  if (std::ssize(runs.frames) < least_runs || std::ranges::none_of(runs.space.parameters, varies)) return std::nullopt;
  return measure_runs(shapes, runs, {}, execution);
}

std::optional<Outcomes> fit_outcomes(const geometry::Shapes& shapes, Summary& summary, const Execution& execution) {
  std::optional<Outcomes> outcomes;
  try {
    outcomes = record_outcomes(shapes, execution);
  } catch (const InputError& error) {
    summary.remarks.push_back(text("the runs' outcomes are not learned, since measuring failed: ", error.what()));
  }
  if (outcomes) summary.figures.merge(cross_validate(*outcomes, 0, execution.threads));
  return outcomes;
}

}  // namespace shrom
