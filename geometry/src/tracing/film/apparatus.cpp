// Liquid whose surface moves is liquid all through. So of a region that is never lit, only that part is apparatus which
// lies behind edges that stand still. Where they end, it is closed by a straight line.

#include "tracing/film/apparatus.hpp"

#include <shrom/geometry/distance_field.hpp>
#include <shrom/geometry/level_set.hpp>
#include <shrom/geometry/nesting.hpp>

#include "tracing/verdicts.hpp"

#include <algorithm>

namespace shrom::geometry {
namespace {

/// Points `first` up to `end` of a contour, counted on past its last.
struct Run {
  Index first;  ///< The first point.
  Index end;    ///< One past the last.

  [[nodiscard]] Index size() const { return end - first; }
};

/// The runs of points that have this value, or none if all points are alike.
std::vector<Run> runs_of(const std::vector<bool>& values, bool value) {
  const Index n = std::ssize(values);
  std::vector<Run> runs;
  for (Index first = 0; first < n; ++first) {
    if (values[first] != value || values[(first + n - 1) % n] == value) continue;
    Index end = first;
    while (values[end % n] == value) ++end;
    runs.push_back({first, end});
  }
  return runs;
}

void set_run(std::vector<bool>& values, const Run& run, bool value) {
  for (Index i = run.first; i < run.end; ++i) values[(i + std::ssize(values)) % std::ssize(values)] = value;
}

bool is_on_border(const Point& point, const Box& view) {
  return (point.array() == view.low.array() || point.array() == view.high.array()).any();
}

/// A surface hardly moves beside a contact line that is pinned. So a stretch of liquid goes on to the corner in which
/// it meets the apparatus, if there is one within `reach` points of its end.
Index corner_beyond(OutlineView contour, Index end, Index direction, Index reach) {
  constexpr Index arm = 4;             // Points on each side. The blur rounds a corner over about as many.
  constexpr double least_bend = 0.45;  // In radians. A disc bends so only if its radius is under 9 pixels.
  const Index n = std::ssize(contour);
  const auto at = [&](Index i) { return contour[(i % n + n) % n]; };
  const auto bend = [&](Index i) {
    const Point in = at(i) - at(i - arm);
    const Point out = at(i + arm) - at(i);
    return -std::atan2(cross(in, out), in.dot(out));
  };
  for (Index i = end - direction * arm; i != end + direction * reach; i += direction) {
    if (bend(i) > least_bend && bend(i) >= bend(i + direction)) return i;
  }
  return end;
}

/// Which points of a contour are the apparatus's own edge.
std::vector<bool> own_edge(OutlineView contour, const Box& view,
                           const std::function<bool(const Point&)>& stands_still) {
  constexpr Index flaw = 5;  // Points. So short a stretch that moves is noise.
  const Index n = std::ssize(contour);
  std::vector<bool> still(n);
  for (Index i = 0; i < n; ++i) still[i] = is_on_border(contour[i], view) || stands_still(contour[i]);
  for (const Run& run : runs_of(still, false)) {
    if (run.size() < flaw) set_run(still, run, true);
  }
  // A drop's surface stands still too, where it slides along itself or has a node. But that is not for long, and an
  // edge that comes in from the border is no drop's.
  for (const Run& run : runs_of(still, true)) {
    Index on_border = 0;
    for (Index i = run.first; i < run.end; ++i) on_border += is_on_border(contour[i % n], view) ? 1 : 0;
    const bool is_short = 4 * run.size() < n;  // Under a quarter of the contour.
    if (on_border == 0 && is_short) set_run(still, run, false);
  }
  for (const Run& run : runs_of(still, false)) {
    const Index reach = run.size() / 4 + 1;  // A stretch of liquid may grow by a quarter at each end.
    const Index first_corner = corner_beyond(contour, run.first, -1, reach);
    const Index last_corner = corner_beyond(contour, run.end - 1, 1, reach);
    set_run(still, {first_corner + 1, last_corner}, false);
  }
  return still;
}

/// A thin island is drawn or lies on a window. A thick one, or one that comes in from the border, is in the way.
bool is_mark(ShapeView island, const Box& view) {
  constexpr double thickest_stroke = 10.0;  // Pixels, for lettering in a small frame.
  constexpr double strokes_a_side = 50;     // In a large frame, lettering grows with the shorter side.
  const double thickest = std::max(thickest_stroke, view.size().minCoeff() / strokes_a_side);
  const auto touches_border = [&](const Point& point) { return is_on_border(point, view); };
  if (std::ranges::any_of(island.body(0), touches_border)) return false;
  // The thickness of a stroke is 2 area / perimeter.
  return 2 * area_moments(island).area < thickest * perimeter(island);
}

/// Appends what is left of a region once the liquid is cut off it: each stretch of its own edge, closed by itself.
void add_own_part(ShapeView region, const Box& view, const std::function<bool(const Point&)>& stands_still,
                  Shape& out) {
  for (Index c = 0; c < region.bodies(); ++c) {
    const OutlineView contour = region.body(c);
    const std::vector<bool> own = own_edge(contour, view, stands_still);
    const std::vector<Run> runs = runs_of(own, true);
    if (runs.empty() && !own[0] && c == 0) return;  // The whole outline moves, so all is liquid.
    if (runs.empty()) out.add_body(contour);        // A window stays open, also if it is wet all round.
    for (const Run& run : runs) {
      for (Index i = run.first; i < run.end; ++i) out.points.push_back(contour[i % std::ssize(contour)]);
      out.end_body();
    }
  }
}

}  // namespace

Mask grown(Mask mask, Index pixels) {
  const Index rows = mask.rows();
  const Index columns = mask.cols();
  for (Index step = 0; step < pixels; ++step) {
    const Mask before = mask;
    mask.topRows(rows - 1) = mask.topRows(rows - 1) || before.bottomRows(rows - 1);
    mask.bottomRows(rows - 1) = mask.bottomRows(rows - 1) || before.topRows(rows - 1);
    mask.leftCols(columns - 1) = mask.leftCols(columns - 1) || before.rightCols(columns - 1);
    mask.rightCols(columns - 1) = mask.rightCols(columns - 1) || before.leftCols(columns - 1);
  }
  return mask;
}

Apparatus find_apparatus(const Image& darkness, const std::function<bool(const Point&)>& stands_still) {
  const Box view = pixel_bounds(darkness);
  const Shape unlit = trace_level(darkness, 0, Holes::keep);
  Apparatus apparatus;
  Shape solids;
  for (const BodyContours& contours : find_bodies(unlit)) {
    Shape region;
    append_oriented(unlit, contours, region);
    add_own_part(region, view, stands_still, is_mark(region, view) ? apparatus.mark_outlines : solids);
  }
  const Grid pixels{.rows = darkness.rows(), .columns = darkness.cols()};
  const Mask dark = darkness.array() > 0.0F;
  apparatus.solid = dark && windings(solids, pixels).array() > 0;
  apparatus.marks = dark && windings(apparatus.mark_outlines, pixels).array() > 0;
  apparatus.core = dark && !apparatus.solid && !apparatus.marks;
  apparatus.solid_outlines = trace_level(apparatus.solid.cast<float>().matrix(), 0.5F, Holes::keep);
  return apparatus;
}

}  // namespace shrom::geometry
