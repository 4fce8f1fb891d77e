#include "charts.hpp"

#include <shrom/core/statistics.hpp>

#include "cli/command.hpp"
#include "colouring.hpp"
#include "drawing.hpp"

namespace shrom::report {
namespace {

/// The logarithmic axis that holds all positive values.
PlotAxis log_axis(std::string name, std::span<const Series> all) {
  PlotAxis axis{std::move(name), HUGE_VAL, -HUGE_VAL, true};
  for (const Series& series : all) {
    for (const double value : series.values) {
      if (!(value > 0)) continue;
      axis.low = std::min(axis.low, std::log10(value));
      axis.high = std::max(axis.high, std::log10(value));
    }
  }
  if (axis.low > axis.high) axis.low = axis.high = 0.0;
  const double margin = std::max(0.04 * (axis.high - axis.low), 0.005);
  axis.low -= margin;
  axis.high += margin;
  return axis;
}

std::string filled(std::size_t colour) { return text(" fill=\"", category_colours[colour], '"'); }

constexpr std::string_view plain_bar = R"( fill="#9ecbe8")";
constexpr std::string_view reference_bar = R"( fill="#b4bcc6")";
constexpr std::string_view significant_bar = R"( fill="#0072b2")";
constexpr double bar_pitch = 22;

void draw_bars(Drawing& drawing, const Box& frame, const StudyTable& table, std::size_t measure) {
  PlotAxis axis{table.study.measures[measure], 0.0, 0.0};
  for (const std::vector<Estimate>& row : table.estimates) {
    const double sd = std::fmax(row[measure].sd, 0.0);
    axis.low = std::fmin(axis.low, 1.05 * (row[measure].mean - sd));
    axis.high = std::fmax(axis.high, 1.05 * (row[measure].mean + sd));
  }
  const Placement place = draw_axes(drawing, frame, axis, {"", 0, 1});
  for (std::size_t r = 0; r < table.estimates.size(); ++r) {
    const Estimate& estimate = table.estimates[r][measure];
    const double y = frame.low.y() + 4 + bar_pitch * (r + 0.5);
    const auto at = [&](double value) { return Point(place({value, 0}).x(), y); };
    drawing.label({frame.high.x() + 6, y}, cli::brief(estimate.mean), Anchor::start, paint::quiet);
    if (!std::isfinite(estimate.mean)) continue;
    drawing.box(box_around(at(0), {0, 14}).with(box_around(at(estimate.mean), {0, 14})),
                table.study.arms[r].reference == r ? reference_bar
                : estimate.significant()           ? significant_bar
                                                   : plain_bar);
    if (!(estimate.sd > 0)) continue;
    const Point left = at(estimate.mean - estimate.sd);
    const Point right = at(estimate.mean + estimate.sd);
    drawing.path(text(move_to(left), "v-3v6v-3h", right.x() - left.x(), "v-3v6"), R"( fill="none" stroke="#1f2328")");
  }
}

}  // namespace

std::string loss_chart(std::string_view title, std::span<const double> steps, std::span<const Series> losses) {
  const Box frame{{72, 34}, {400, 220}};
  Drawing drawing;
  const Placement place = draw_axes(drawing, frame, {"step", 0, steps.back()}, log_axis(std::string(title), losses));
  Point keys(frame.low.x(), 16);
  for (std::size_t s = 0; s < losses.size(); ++s) {
    geometry::Outline curve;
    for (std::size_t k = 0; k < steps.size(); ++k) {
      if (losses[s].values[k] > 0) curve.push_back(place({steps[k], std::log10(losses[s].values[k])}));
    }
    if (curve.empty()) continue;
    curve.push_back(curve.back());  // So that a single value shows as a dot.
    drawing.line(curve,
                 text(R"( fill="none" stroke-width="1.8" stroke-linecap="round" stroke=")", category_colours[s], '"'));
    keys = drawing.key(keys, losses[s].name, filled(s));
  }
  return drawing.svg(frame.high + Point(20, 44), title);
}

std::string histogram_chart(const std::string& quantity, std::span<const Series> groups) {
  constexpr Index bins = 48;
  const PlotAxis axis = log_axis(quantity, groups);
  const double width = (axis.high - axis.low) / bins;
  Matrix counts = Matrix::Zero(std::ssize(groups), bins);
  for (Index g = 0; g < counts.rows(); ++g) {
    for (const double value : groups[g].values) {
      if (value > 0) ++counts(g, static_cast<Index>((std::log10(value) - axis.low) / width));
    }
  }
  const Box frame{{72, 34}, {500, 220}};
  Drawing drawing;
  const Placement place = draw_axes(drawing, frame, axis, {"shapes", 0, 1.05 * counts.colwise().sum().maxCoeff()});
  Point keys(frame.low.x(), 16);
  for (Index g = 0; g < counts.rows(); ++g) {
    if (counts.row(g).sum() > 0) keys = drawing.key(keys, groups[g].name, filled(g));
    for (Index b = 0; b < bins; ++b) {
      if (counts(g, b) == 0) continue;
      const double below = counts.col(b).head(g).sum();
      Box bar{place({axis.low + width * (b + 0.06), below + counts(g, b)}),
              place({axis.low + width * (b + 0.94), below})};
      bar.low.y() = std::min(bar.low.y(), bar.high.y() - 1.5);  // A lone shape stays visible.
      drawing.box(bar, filled(g));
    }
  }
  return drawing.svg(frame.high + Point(20, 44), "Histogram of " + quantity);
}

std::string agreement_chart(std::string_view quantity, std::span<const double> truth,
                            std::span<const double> predicted) {
  double low = std::min(std::ranges::min(truth), std::ranges::min(predicted));
  double high = std::max(std::ranges::max(truth), std::ranges::max(predicted));
  const double margin = 0.04 * (high - low);
  low -= margin;
  high += margin;
  const Box frame{{70, 30}, {280, 240}};
  Drawing drawing;
  const Placement place = draw_axes(drawing, frame, {"true", low, high}, {"predicted", low, high});
  drawing.line({{frame.low.x(), frame.high.y()}, {frame.high.x(), frame.low.y()}}, paint::guess);
  std::string dots;
  for (std::size_t i = 0; i < truth.size(); ++i) dots += move_to(place({truth[i], predicted[i]})) + "h0";
  drawing.path(dots, R"( stroke="#0072b2" stroke-opacity="0.6" stroke-width="3" stroke-linecap="round")");
  const double spread = (as_row(truth).array() - core::mean(truth)).square().sum();
  const double r2 = spread > 0 ? 1 - (as_row(predicted) - as_row(truth)).squaredNorm() / spread : NAN;
  drawing.label({frame.low.x(), 16}, quantity, Anchor::start, paint::heading);
  drawing.label({frame.high.x(), 16}, "R\u00b2 " + cli::brief(r2), Anchor::end);
  return drawing.svg(frame.high + Point(18, 44), text("Predicted against true ", quantity));
}

std::string study_chart(const StudyTable& table) {
  constexpr std::size_t columns = 4;
  const Study& study = table.study;
  double left = 0.0;
  for (const Arm& arm : study.arms) left = std::max(left, text_width(arm.label) + 24);
  const Point panel(180, bar_pitch * study.arms.size() + 8);
  Drawing drawing;
  drawing.label({16, 18}, study.title, Anchor::start, paint::heading);
  Point end = drawing.key({16, 42}, "reference", reference_bar);
  end = drawing.key(end, "more than two pooled sd from it", significant_bar);
  end = drawing.key(end, "within that", plain_bar);
  const std::string note = text("Mean and sd of ", table.seeds, table.seeds == 1 ? " seed" : " seeds");
  drawing.label(end, note, Anchor::start, paint::quiet);
  end.x() = std::max(end.x() + text_width(note), 16 + 1.15 * text_width(study.title));
  for (std::size_t m = 0; m < study.measures.size(); ++m) {
    const std::size_t row = m / columns;
    const Point corner = Point(left, 64) + (panel + Point(76, 56)).cwiseProduct(Point(m % columns, row));
    draw_bars(drawing, {corner, corner + panel}, table, m);
    for (std::size_t r = 0; m % columns == 0 && r < study.arms.size(); ++r) {
      drawing.label(corner + Point(-8, 4 + bar_pitch * (r + 0.5)), study.arms[r].label, Anchor::end);
    }
    end = end.cwiseMax(corner + panel + Point(56, 36));
  }
  return drawing.svg(end.array() + 12, study.title);
}

}  // namespace shrom::report
