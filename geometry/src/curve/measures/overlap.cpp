#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/overlap.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace shrom::geometry {
namespace {

/// Where an edge crosses a scan line, and what that adds to one shape's winding number.
struct ScanCrossing {
  double position;  ///< Along the line.
  int shape;        ///< 0 for the first shape, and 1 for the second.
  int winding;      ///< 1 or -1.
};

/// Evenly spaced lines across the longer side of a box.
struct ScanLines {
  Index count;     ///< The number of lines.
  int axis;        ///< The axis of that side, along which they follow one another.
  double low;      ///< Where the box begins on that axis.
  double density;  ///< Lines to a unit of length.

  ScanLines(const Box& box, Index lines)
      : count(lines),
        axis(box.size().x() > box.size().y() ? 0 : 1),
        low(box.low[axis]),
        density(static_cast<double>(lines) / box.size()[axis]) {}

  /// A point's place among the lines: line k lies at k.
  [[nodiscard]] double level(const Point& point) const { return (point[axis] - low) * density - 0.5; }
};

/// Calls visit(line, crossing) wherever an edge of the shape crosses a line.
template <class Visit>
void for_each_scan_crossing(ShapeView shape, int which, const ScanLines lines, const Visit& visit) {
  const int across = 1 - lines.axis;
  const Nesting& nesting = nesting_of(shape);
  for (Index body = 0; body < shape.bodies(); ++body) {
    const OutlineView outline = shape.body(body);
    const int sense = nesting.sign(body) * (signed_area(outline) > 0.0 ? 1 : -1);
    for (Index i = 0, before = std::ssize(outline) - 1; i < std::ssize(outline); before = i++) {
      const double from = lines.level(outline[before]);
      const double to = lines.level(outline[i]);
      const auto last = std::min(lines.count, static_cast<Index>(std::max(from, to) + 1));
      for (auto line = static_cast<Index>(std::min(from, to) + 1); line < last; ++line) {
        const double part = (static_cast<double>(line) - from) / (to - from);
        const double position = outline[before][across] + part * (outline[i][across] - outline[before][across]);
        visit(line, ScanCrossing{position, which, to > from ? sense : -sense});
      }
    }
  }
}

/// Lengths along the scan lines, which are in proportion to areas.
struct ScanLengths {
  double in_both = 0.0;    ///< Inside both shapes.
  double in_either = 0.0;  ///< Inside at least one.

  /// Sorts the crossings of one line, and adds the stretches between them.
  void add_line(std::span<ScanCrossing> crossings) {
    std::sort(crossings.begin(), crossings.end(),
              [](const ScanCrossing& x, const ScanCrossing& y) { return x.position < y.position; });
    std::array<int, 2> winding{};
    for (Index i = 0; i + 1 < std::ssize(crossings); ++i) {
      winding[crossings[i].shape] += crossings[i].winding;
      const double length = crossings[i + 1].position - crossings[i].position;
      if (winding[0] != 0 && winding[1] != 0) in_both += length;
      if (winding[0] != 0 || winding[1] != 0) in_either += length;
    }
  }
};

}  // namespace

double iou(ShapeView a, ShapeView b, Index lines) {
  const Box box_a = bounds(a.all_points());
  const Box box_b = bounds(b.all_points());
  const Box common{box_a.low.cwiseMax(box_b.low), box_a.high.cwiseMin(box_b.high)};
  if (!(common.size().array() > 0.0).all()) return 0.0;
  const ScanLines scan_lines(box_a.with(box_b), lines);
  const auto scan = [&](const auto& visit) {
    for_each_scan_crossing(a, 0, scan_lines, visit);
    for_each_scan_crossing(b, 1, scan_lines, visit);
  };

  // A counting sort by line. ends[k] starts as the place of line k's first crossing, and moves on as they are stored.
  std::vector<Index> ends(lines + 1);
  scan([&](Index line, const ScanCrossing& /*crossing*/) { ++ends[line + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<ScanCrossing> crossings(ends.back());
  scan([&](Index line, const ScanCrossing& crossing) {
    crossings[ends[line]] = crossing;
    ++ends[line];
  });

  ScanLengths lengths;
  Index first = 0;
  for (Index line = 0; line < lines; ++line) {
    lengths.add_line(std::span(crossings).subspan(first, ends[line] - first));
    first = ends[line];
  }
  return lengths.in_either > 0.0 ? lengths.in_both / lengths.in_either : 0.0;
}

}  // namespace shrom::geometry
