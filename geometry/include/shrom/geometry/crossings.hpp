#pragma once

#include <shrom/geometry/outline.hpp>

#include <optional>
#include <utility>

namespace shrom::geometry {

/// Finds and removes the places where an outline crosses itself. Edges that merely touch do not cross.
class Untangler {
 public:
  /// untangle removes at most so many crossings for each point. The bound only guards against rounding between edges
  /// that lie on one another.
  static constexpr std::size_t most_rounds_a_point = 8;

  /// Two edges that cross, the lower first.
  [[nodiscard]] std::optional<std::pair<Index, Index>> find_crossing(OutlineView outline);

  /// Makes the outline simple without moving a point, and anticlockwise unless it is a hole.
  /// Reversing the stretch between two crossing
  /// edges removes the crossing and shortens the outline, so this ends. The twisted part of a thin ligament
  /// becomes a ligament again, where cutting off the loop would lose all that hangs on it.
  void untangle(std::span<Point> outline, bool is_hole = false);

 private:
  /// The interval that an edge covers along the axis of the sweep.
  struct Extent {
    double low;   // The lesser coordinate of its two ends.
    double high;  // The greater one.
    Index edge;   // Its number in the outline.
  };
  std::vector<Extent> extents_;
};

/// Whether no two edges cross.
[[nodiscard]] bool is_simple(OutlineView outline);

/// Whether an edge of one outline crosses an edge of the other.
[[nodiscard]] bool cross_each_other(OutlineView a, OutlineView b);

}  // namespace shrom::geometry
