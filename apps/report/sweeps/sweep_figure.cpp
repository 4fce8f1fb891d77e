#include "report/sweeps/sweep_figure.hpp"

#include <shrom/io/svg.hpp>

#include "cli/command.hpp"
#include "report/colouring.hpp"
#include "report/drawing.hpp"

namespace shrom::report {
namespace {

constexpr std::string_view blank_colour = "#ffffff";
constexpr std::string_view hatching = R"-( fill="url(#doubt)")-";
constexpr std::string_view hatching_pattern =
    R"(<pattern id="doubt" width="6" height="6" patternUnits="userSpaceOnUse">)"
    R"(<path d="M0 6L6 0" stroke="#1f2328" stroke-opacity="0.55" stroke-width="0.8"/></pattern>)";

/// The plot, with room above for its heading, on the left for ticks, and on the right for the key.
Box sweep_frame() { return {{96, 40}, {576, 440}}; }

/// What a figure shows at the nodes and at the runs.
struct SweepColours {
  std::vector<std::string> nodes;
  std::vector<std::string> runs;
  std::vector<bool> uncertain;                           ///< For each node.
  std::vector<std::pair<std::string, std::string>> key;  ///< Names and their colours.
  std::string doubt;                                     ///< What uncertain means.
  double opacity = 1.0;                                  ///< Of the nodes.
};

/// A value's coordinate on its axis.
double along_axis(const Sweep::Axis& axis, double value) {
  return axis.parameter.logarithmic ? std::log10(value) : value;
}

/// Each name of a category has a stretch of 1 around its number.
PlotAxis plot_axis_of(const Sweep::Axis& axis) {
  const ParameterSpace::Parameter& parameter = axis.parameter;
  if (!parameter.categories.empty()) return {"", parameter.low - 0.5, parameter.high + 0.5};
  return {parameter.name, along_axis(axis, parameter.low), along_axis(axis, parameter.high), parameter.logarithmic};
}

/// Where the cell of node k begins: halfway from the node before.
double cell_edge(const Sweep::Axis& axis, std::size_t k) {
  if (k == 0) return plot_axis_of(axis).low;
  if (k == axis.nodes.size()) return plot_axis_of(axis).high;
  return (along_axis(axis, axis.nodes[k - 1]) + along_axis(axis, axis.nodes[k])) / 2;
}

Placement draw_sweep_axes(Drawing& drawing, const Sweep& sweep, const PlotAxis& y) {
  const Box frame = sweep_frame();
  Placement place = draw_axes(drawing, frame, plot_axis_of(sweep.axes[0]), y);
  for (std::size_t a = 0; a < sweep.axes.size(); ++a) {
    const ParameterSpace::Parameter& parameter = sweep.axes[a].parameter;
    if (parameter.categories.empty()) continue;
    for (const double node : sweep.axes[a].nodes) {
      const std::string name = io::shortened(parameter.categories[static_cast<std::size_t>(node)], 10);
      const Point pixel = place({node, node});
      if (a == 0) drawing.label({pixel.x(), frame.high.y() + 14}, name, Anchor::middle, paint::quiet);
      if (a == 1) drawing.label({frame.low.x() - 7, pixel.y()}, name, Anchor::end, paint::quiet);
    }
    if (a == 0) drawing.label({middle(frame).x(), frame.high.y() + 32}, parameter.name);
    if (a == 1) drawing.upright_label({12, middle(frame).y()}, parameter.name);
  }
  return place;
}

SweepColours regime_colours(const Sweep& sweep) {
  constexpr double sure = 0.9;
  SweepColours colours{.doubt = "chance under 90%", .opacity = 0.4};
  const std::vector<std::string>& outcomes = sweep.map.texts("outcome");
  for (Index i = 0; i < sweep.map.rows(); ++i) {
    colours.nodes.emplace_back(category_colours[std::ranges::find(outcome_names, outcomes[i]) - outcome_names.begin()]);
    colours.uncertain.push_back(sweep.map.numbers("outcome_chance")[i] < sure);
  }
  for (const double regime : sweep.observed) colours.runs.emplace_back(category_colours[static_cast<int>(regime)]);
  for (std::size_t k = 0; k < outcome_names.size(); ++k) {
    if (std::ranges::count(colours.runs, category_colours[k]) + std::ranges::count(colours.nodes, category_colours[k]) >
        0)
      colours.key.emplace_back(outcome_names[k], category_colours[k]);
  }
  return colours;
}

/// One end of the plotted quantity's band. A chance has none, and is its own.
const std::vector<double>& band_end(const Sweep& sweep, const std::string& end) {
  return sweep.map.numbers(sweep.plotted.ends_with("_chance") ? sweep.plotted : sweep.plotted + end);
}

/// Of the values that are not NaN.
Range range_of_values(std::initializer_list<std::span<const double>> lists) {
  Range range{NAN, NAN};
  for (const std::span<const double> list : lists) {
    for (const double value : list) range = {std::fmin(range.low, value), std::fmax(range.high, value)};
  }
  return range;
}

SweepColours quantity_colours(const Sweep& sweep) {
  constexpr Index key_steps = 6;
  const std::vector<double>& values = sweep.map.numbers(sweep.plotted);
  const Range range = range_of_values({values, sweep.observed});
  const double span = range.high - range.low;
  const auto colour_of = [&](double value) {
    if (std::isnan(value)) return std::string(blank_colour);
    const double part = span > 0 ? (value - range.low) / span : 0.5;
    return Colouring().colour(std::lround(part * (Colouring::levels - 1)));
  };
  SweepColours colours{.doubt = "band over half the scale"};
  for (Index i = 0; i < sweep.map.rows(); ++i) {
    colours.nodes.push_back(colour_of(values[i]));
    colours.uncertain.push_back(band_end(sweep, "_high")[i] - band_end(sweep, "_low")[i] > span / 2);
  }
  for (const double value : sweep.observed) colours.runs.push_back(colour_of(value));
  for (Index k = span > 0 ? key_steps : 0; k >= 0; --k) {
    const double value = range.low + span * static_cast<double>(k) / key_steps;
    colours.key.emplace_back(cli::brief(value), colour_of(value));
  }
  if (std::ranges::count(colours.nodes, blank_colour) > 0) colours.key.emplace_back("none", blank_colour);
  return colours;
}

/// Calls draw(first, end) for each stretch of 0, ..., count - 1 over which value_of stays the same.
template <class Value, class Draw>
void for_each_stretch(std::size_t count, const Value& value_of, const Draw& draw) {
  std::size_t first = 0;
  for (std::size_t end = 1; end <= count; ++end) {
    if (end < count && value_of(end) == value_of(first)) continue;
    draw(first, end);
    first = end;
  }
}

/// One row of nodes, from node `start` on, between two heights in pixels.
void draw_node_row(Drawing& drawing, const Sweep::Axis& axis, const Placement& place, const SweepColours& colours,
                   std::size_t start, double top, double bottom) {
  const auto cells = [&](std::size_t first, std::size_t end) {
    const auto x = [&](std::size_t k) { return place({cell_edge(axis, k), 0}).x(); };
    return Box{{x(first), top}, {x(end), bottom}};
  };
  const auto colour_at = [&](std::size_t k) { return colours.nodes[start + k]; };
  for_each_stretch(axis.nodes.size(), colour_at, [&](std::size_t first, std::size_t end) {
    drawing.box(cells(first, end), text(R"( shape-rendering="crispEdges" fill=")", colour_at(first),
                                        "\" fill-opacity=\"", colours.opacity, '"'));
  });
  const auto is_uncertain = [&](std::size_t k) -> bool { return colours.uncertain[start + k]; };
  for_each_stretch(axis.nodes.size(), is_uncertain, [&](std::size_t first, std::size_t end) {
    if (is_uncertain(first)) drawing.box(cells(first, end), hatching);
  });
}

bool is_in_sweep_frame(const Point& pixel) {
  const Box frame = sweep_frame();
  return (pixel.array() > frame.low.array() - 1).all() && (pixel.array() < frame.high.array() + 1).all();
}

void draw_run_dot(Drawing& drawing, const Point& pixel, std::string_view colour, double size = 9) {
  drawing.box(box_around(pixel, {size, size}), text(R"( rx="5" stroke="#1f2328" fill=")", colour, '"'));
}

void draw_suggestion_cross(Drawing& drawing, const Point& pixel) {
  for (const std::string_view stroke : {R"( stroke="#fff" stroke-width="4")", R"( stroke="#1f2328" stroke-width="2")"})
    drawing.path(move_to(pixel) + "m-5 -5l10 10m0 -10l-10 10", stroke);
}

/// The runs and the suggested runs, at the given heights in the plot's own units.
void draw_sweep_runs(Drawing& drawing, const Sweep::Axis& axis, const Placement& place, std::span<const double> heights,
                     std::span<const std::string> colours, std::span<const double> suggested_heights) {
  constexpr std::size_t crowd = 100;  // So many large dots would hide the map.
  for (std::size_t r = 0; r < heights.size(); ++r) {
    const Point pixel = place({along_axis(axis, axis.runs[r]), heights[r]});
    if (is_in_sweep_frame(pixel)) draw_run_dot(drawing, pixel, colours[r], heights.size() > crowd ? 6 : 9);
  }
  for (std::size_t s = 0; s < suggested_heights.size(); ++s)
    draw_suggestion_cross(drawing, place({along_axis(axis, axis.suggested[s]), suggested_heights[s]}));
}

void draw_sweep_map(Drawing& drawing, const Sweep& sweep, const SweepColours& colours) {
  const Sweep::Axis& across = sweep.axes[0];
  const Sweep::Axis& up = sweep.axes[1];
  const Placement place = draw_sweep_axes(drawing, sweep, plot_axis_of(up));
  for (std::size_t j = 0; j < up.nodes.size(); ++j) {
    draw_node_row(drawing, across, place, colours, j * across.nodes.size(), place({0, cell_edge(up, j + 1)}).y(),
                  place({0, cell_edge(up, j)}).y());
  }
  const auto heights_of = [&](std::vector<double> values) {
    for (double& value : values) value = along_axis(up, value);
    return values;
  };
  draw_sweep_runs(drawing, across, place, heights_of(up.runs), colours.runs, heights_of(up.suggested));
}

/// A curve with a gap wherever it has no value. For a category, a level for each name.
void draw_sweep_curve(Drawing& drawing, const Sweep::Axis& axis, const Placement& place,
                      std::span<const double> values) {
  std::string data;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (std::isnan(values[k])) continue;
    const auto move = [&](double x) { return move_to(place({x, values[k]})); };
    if (!axis.parameter.categories.empty()) {
      data += move(cell_edge(axis, k)) + "L" + move(cell_edge(axis, k + 1)).substr(1);
      continue;
    }
    const bool continues = k > 0 && !std::isnan(values[k - 1]);
    data += (continues ? "L" : "M") + move(along_axis(axis, axis.nodes[k])).substr(1);
  }
  drawing.path(data, R"( fill="none" stroke="#1f5c99" stroke-width="2")");
}

/// The likeliest outcome as a colour, its chance as a curve, and the runs in a row below.
void draw_regime_strip(Drawing& drawing, const Sweep& sweep, const SweepColours& colours) {
  const Sweep::Axis& axis = sweep.axes[0];
  const Placement place = draw_sweep_axes(drawing, sweep, {"chance of the likeliest outcome", 0, 1});
  draw_node_row(drawing, axis, place, colours, 0, sweep_frame().low.y(), sweep_frame().high.y());
  draw_sweep_curve(drawing, axis, place, sweep.map.numbers("outcome_chance"));
  draw_sweep_runs(drawing, axis, place, std::vector(axis.runs.size(), 0.04), colours.runs,
                  std::vector(axis.suggested.size(), 0.1));
}

/// Returns the key.
SweepColours draw_quantity_band(Drawing& drawing, const Sweep& sweep) {
  constexpr const char* band_colour = "#d5e5f5";
  const Sweep::Axis& axis = sweep.axes[0];
  const std::vector<double>& lows = band_end(sweep, "_low");
  const std::vector<double>& highs = band_end(sweep, "_high");
  const Range range = range_of_values({lows, highs, sweep.observed});
  const double margin = 0.05 * (range.high - range.low);
  const Placement place = draw_sweep_axes(drawing, sweep, {sweep.plotted, range.low - margin, range.high + margin});
  for (std::size_t k = 0; k < axis.nodes.size(); ++k) {
    if (std::isnan(lows[k])) continue;
    const Box cell{place({cell_edge(axis, k), highs[k]}), place({cell_edge(axis, k + 1), lows[k]})};
    drawing.box(cell, text(R"( shape-rendering="crispEdges" fill=")", band_colour, '"'));
  }
  draw_sweep_curve(drawing, axis, place, sweep.map.numbers(sweep.plotted));
  draw_sweep_runs(drawing, axis, place, sweep.observed, std::vector(axis.runs.size(), std::string(blank_colour)),
                  std::vector(axis.suggested.size(), range.low));
  if (sweep.plotted.ends_with("_chance")) return {};
  return {.key = {{"nine runs in ten", band_colour}}};
}

void draw_sweep_key(Drawing& drawing, const Sweep& sweep, const SweepColours& colours) {
  const Point line(0, 20);
  Point at(sweep_frame().high.x() + 20, sweep_frame().low.y() + 8);
  const auto add_swatch = [&](std::string_view name, std::string_view fill) {
    drawing.key(at, name, text(fill, R"( stroke="#8c959f" stroke-width="0.5")"));
    at += line;
  };
  for (const auto& [name, colour] : colours.key) add_swatch(name, text(" fill=\"", colour, '"'));
  if (std::ranges::count(colours.uncertain, true) > 0) add_swatch(colours.doubt, hatching);
  draw_run_dot(drawing, at + Point(7, 0), blank_colour);
  drawing.label(at + Point(20, 0), "run", Anchor::start);
  if (sweep.suggestions.rows() == 0) return;
  draw_suggestion_cross(drawing, at + line + Point(7, 0));
  drawing.label(at + line + Point(20, 0), "suggested run", Anchor::start);
}

}  // namespace

std::string sweep_figure(const Sweep& sweep) {
  const bool of_regimes = sweep.plotted == "outcome";
  Drawing drawing;
  drawing.markup(hatching_pattern);
  SweepColours colours = of_regimes ? regime_colours(sweep) : quantity_colours(sweep);
  if (sweep.axes.size() == 2) {
    draw_sweep_map(drawing, sweep, colours);
  } else if (of_regimes) {
    draw_regime_strip(drawing, sweep, colours);
  } else {
    colours = draw_quantity_band(drawing, sweep);
  }
  draw_sweep_key(drawing, sweep, colours);

  const Box frame = sweep_frame();
  const std::string title = text(sweep.plotted, ", predicted from ", sweep.observed.size(), " runs");
  drawing.label(frame.low - Point(0, 18), title, Anchor::start, paint::heading);
  Point size = frame.high + Point(210, 50);
  if (!sweep.held.empty()) {
    const std::string held = "At " + joined(sweep.held, ", ") + ".";
    drawing.label({frame.low.x(), size.y() + 4}, held, Anchor::start, paint::quiet);
    drawing.label({frame.low.x(), size.y() + 20},
                  "The runs are drawn whatever their other parameters, so they may disagree.", Anchor::start,
                  paint::quiet);
    size = {std::max(size.x(), frame.low.x() + text_width(held)), size.y() + 36};
  }
  return drawing.svg(size, title);
}

}  // namespace shrom::report
