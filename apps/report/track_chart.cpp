#include "track_chart.hpp"

#include <shrom/io/svg.hpp>

#include "colouring.hpp"
#include "drawing.hpp"

#include <map>

namespace shrom::report {
namespace {

struct EventStyle {
  std::string_view name;
  std::string_view paint;
};

constexpr std::array<EventStyle, 4> event_styles{
    {{"split", R"( fill="none" stroke="#d55e00")"},
     {"merge", R"( fill="none" stroke="#009e73" stroke-dasharray="6 3")"},
     {"attach", R"( fill="none" stroke="#57606a" stroke-dasharray="1 2")"},
     {"detach", R"( fill="none" stroke="#cc79a7" stroke-dasharray="6 2 1 2")"}}};

/// What one sequence shows.
struct TrackPanel {
  std::map<double, std::vector<geometry::Outline>> tracks;  ///< Each in stretches, between missing values.
  Box range;
};

std::string with_unit(const Measurement& measured, std::string column) {
  const std::string unit = measured.unit_of(column);
  std::ranges::replace(column, '_', ' ');
  return unit.empty() ? column : text(column, " (", unit, ")");
}

TrackPanel gather_panel(const io::Columns& bodies, const std::string& sequence, const std::vector<double>& values) {
  const std::vector<std::string>& sequences = bodies.texts("sequence");
  const std::vector<double>& times = bodies.numbers("time");
  const std::vector<double>& tracks = bodies.numbers("track");
  TrackPanel panel;
  for (Index row = 0; row < bodies.rows(); ++row) {
    if (sequences[row] != sequence) continue;
    std::vector<geometry::Outline>& stretches = panel.tracks[tracks[row]];
    const Point point(times[row], values[row]);
    if (stretches.empty() || (!point.allFinite() && !stretches.back().empty())) stretches.emplace_back();
    panel.range.low.x() = std::min(panel.range.low.x(), point.x());
    panel.range.high.x() = std::max(panel.range.high.x(), point.x());
    if (!point.allFinite()) continue;
    stretches.back().push_back(point);
    panel.range = panel.range.with({point, point});
  }
  return panel;
}

void draw_events(Drawing& drawing, const Box& frame, const Placement& place, const io::Columns& events,
                 const std::string& sequence) {
  for (Index row = 0; row < events.rows(); ++row) {
    const auto* const style = std::ranges::find(event_styles, events.texts("event")[row], &EventStyle::name);
    const double x = place({events.numbers("time")[row], 0}).x();
    if (events.texts("sequence")[row] != sequence || style == event_styles.end() || x < frame.low.x() ||
        x > frame.high.x())
      continue;
    drawing.line({{x, frame.low.y()}, {x, frame.high.y()}}, style->paint);
  }
}

void draw_tracks(Drawing& drawing, const Placement& place, const TrackPanel& panel) {
  for (const auto& [track, stretches] : panel.tracks) {
    const char* const colour = category_colours[static_cast<std::size_t>(track) % category_colours.size()];
    for (geometry::Outline stretch : stretches) {
      for (Point& point : stretch) point = place(point);
      if (stretch.size() == 1) drawing.box(box_around(stretch[0], {3, 3}), text(" fill=\"", colour, '"'));
      if (stretch.size() > 1) drawing.line(stretch, text(R"( fill="none" stroke-width="1.6" stroke=")", colour, '"'));
    }
  }
}

/// Returns where the key ends.
Point draw_event_key(Drawing& drawing, Point at, const io::Columns& events) {
  for (const EventStyle& style : event_styles) {
    if (std::ranges::count(events.texts("event"), style.name) == 0) continue;
    drawing.line({at, at + Point(22, 0)}, style.paint);
    drawing.label(at + Point(28, 0), style.name, Anchor::start);
    at.x() += 48 + text_width(style.name);
  }
  return at;
}

}  // namespace

std::string track_chart(const Measurement& measured, const std::string& column) {
  constexpr Index most_panels = 24;
  const std::vector<double>& values = measured.bodies.numbers(column);
  const std::vector<std::string>& sequences = measured.summary.texts("sequence");
  require(!sequences.empty(), "the shapes make no film, so there is nothing to plot against time");
  require(std::ranges::any_of(values, [](double value) { return std::isfinite(value); }),
          "there is nothing to plot, since the column ", column, " is empty");
  const Index count = std::min(std::ssize(sequences), most_panels);
  const Index columns = count == 1 ? 1 : count <= 4 ? 2 : 4;
  const Point plot = count == 1 ? Point(640, 360) : Point(260, 170);
  const Point corner(76, 30);  // Room for the ticks and the heading.
  const Point pitch = plot + corner + Point(14, 46);

  Drawing drawing;
  for (Index s = 0; s < count; ++s) {
    const Point low = corner + pitch.cwiseProduct(Point(
                                   s % columns, std::floor(static_cast<double>(s) / static_cast<double>(columns))));
    const Box frame{low, low + plot};
    const TrackPanel panel = gather_panel(measured.bodies, sequences[s], values);
    drawing.label(low - Point(0, 12), io::shortened(sequences[s], 36), Anchor::start, paint::heading);
    if (!panel.range.size().allFinite()) continue;
    // A quantity that is conserved is not magnified until its rounding fills the plot.
    const double margin = 0.05 * std::max(panel.range.size().y(), 0.1 * std::abs(panel.range.high.y()));
    const Placement place =
        draw_axes(drawing, frame, {with_unit(measured, "time"), panel.range.low.x(), panel.range.high.x()},
                  {with_unit(measured, column), panel.range.low.y() - margin, panel.range.high.y() + margin});
    draw_events(drawing, frame, place, measured.events, sequences[s]);
    draw_tracks(drawing, place, panel);
  }
  const Index rows = (count + columns - 1) / columns;
  const Point size = pitch.cwiseProduct(Point(columns, rows)) + Point(0, 28);
  const Point end = draw_event_key(drawing, {corner.x(), size.y() - 16}, measured.events);
  const std::string more = count < std::ssize(sequences)
                               ? text(" These are the first ", count, " of ", sequences.size(), " sequences.")
                               : "";
  drawing.label(end, "Each colour is one track." + more, Anchor::start, paint::quiet);
  return drawing.svg(size, column + " against time");
}

}  // namespace shrom::report
