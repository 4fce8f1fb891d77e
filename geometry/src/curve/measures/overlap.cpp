#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/overlap.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace shrom::geometry {
namespace {

/// Where an edge crosses a scan line, and what that adds to one shape's winding number.
struct ScanCrossing {
  double position;
  int shape;
  int winding;
};

}  // namespace

double iou(ShapeView a, ShapeView b, Index lines) {
  const Box box_a = bounds(a.all_points());
  const Box box_b = bounds(b.all_points());
  const Box common{box_a.low.cwiseMax(box_b.low), box_a.high.cwiseMin(box_b.high)};
  if (!(common.size().array() > 0.0).all()) return 0.0;
  const Box both = box_a.with(box_b);
  const int along = both.size().x() > both.size().y() ? 0 : 1;
  const int across = 1 - along;
  const double density = static_cast<double>(lines) / both.size()[along];

  // Calls visit(line, crossing) wherever an edge crosses a line. Line k lies at k in these units.
  const auto scan = [&](const auto& visit) {
    const auto level = [&](const Point& p) { return (p[along] - both.low[along]) * density - 0.5; };
    for (const int which : {0, 1}) {
      const ShapeView shape = which == 0 ? a : b;
      const Nesting& nesting = nesting_of(shape);
      for (Index body = 0; body < shape.bodies(); ++body) {
        const OutlineView outline = shape.body(body);
        const int sense = nesting.sign(body) * (signed_area(outline) > 0.0 ? 1 : -1);
        for (Index i = 0, before = std::ssize(outline) - 1; i < std::ssize(outline); before = i++) {
          const double from = level(outline[before]);
          const double to = level(outline[i]);
          const auto last = std::min(lines, static_cast<Index>(std::max(from, to) + 1));
          for (auto line = static_cast<Index>(std::min(from, to) + 1); line < last; ++line) {
            const double part = (static_cast<double>(line) - from) / (to - from);
            const double position = outline[before][across] + part * (outline[i][across] - outline[before][across]);
            visit(line, ScanCrossing{position, which, to > from ? sense : -sense});
          }
        }
      }
    }
  };
  std::vector<Index> ends(lines + 1);
  scan([&](Index line, const ScanCrossing& /*crossing*/) { ++ends[line + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<ScanCrossing> crossings(ends.back());
  scan([&](Index line, const ScanCrossing& crossing) { crossings[ends[line]++] = crossing; });

  double in_both = 0.0;
  double in_either = 0.0;
  for (Index line = 0, first = 0; line < lines; first = ends[line++]) {
    std::sort(crossings.begin() + first, crossings.begin() + ends[line],
              [](const ScanCrossing& x, const ScanCrossing& y) { return x.position < y.position; });
    std::array<int, 2> winding{};
    for (Index i = first; i + 1 < ends[line]; ++i) {
      winding[crossings[i].shape] += crossings[i].winding;
      const double length = crossings[i + 1].position - crossings[i].position;
      if (winding[0] != 0 && winding[1] != 0) in_both += length;
      if (winding[0] != 0 || winding[1] != 0) in_either += length;
    }
  }
  return in_either > 0.0 ? in_both / in_either : 0.0;
}

}  // namespace shrom::geometry
