#pragma once

#include <shrom/geometry/outline.hpp>

#include <algorithm>

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// Calls note(row, column, step) for each row of nodes that an edge passes, with the first node beyond the edge. Node
/// (column, row) lies at those coordinates. Summed along a row, the steps of closed contours give their winding number.
template <class Note>
void note_passages(const Point& from, const Point& to, Index columns, Index rows, const Note& note) {
  const auto node_after = [](double at, Index nodes) {
    return static_cast<Index>(std::clamp<double>(at + 1, 0, nodes));
  };
  const auto [low, high] = std::minmax({from.y(), to.y()});
  for (Index row = node_after(low, rows); row < node_after(high, rows); ++row) {
    const double x = from.x() + (row - from.y()) / (to.y() - from.y()) * (to.x() - from.x());
    const Index column = node_after(x, columns);
    if (column < columns) note(row, column, to.y() < from.y() ? 1 : -1);
  }
}

}  // namespace shrom::geometry
#pragma GCC visibility pop
