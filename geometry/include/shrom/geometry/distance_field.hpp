#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// A square lattice. The node in row y and column x lies at origin + spacing (x, y).
struct Grid {
  Point origin = Point::Zero();  ///< The place of the node in row 0 and column 0.
  double spacing = 1.0;          ///< The distance between neighbouring nodes.
  Index rows = 0;                ///< The number of nodes along y.
  Index columns = 0;             ///< The number of nodes along x.

  /// The grid that covers a box, and has a node at (0, 0) if it goes so far.
  [[nodiscard]] static Grid covering(const Box& box, double spacing);

  [[nodiscard]] Point to_nodes(const Point& point) const { return (point - origin) / spacing; }
  [[nodiscard]] Point from_nodes(const Point& nodes) const { return origin + spacing * nodes; }
};

/// How often the edges wind anticlockwise about each node.
[[nodiscard]] MatrixOf<int> windings(ShapeView shape, const Grid& grid);

/// The distance from each node to the nearest edge, in spacings: positive inside, and negative outside. It is exact
/// within four spacings, and interpolated beyond. The shape has its inside to the left of each edge, and at least one
/// body.
[[nodiscard]] MatrixF signed_distances(ShapeView oriented, const Grid& grid);

struct FieldValue {
  double value;    ///< In the field's units.
  Point gradient;  ///< The change from one column to the next, and from one row to the next.
};

/// The bilinear interpolant at (column, row). Beyond the field it is that at the nearest place within.
[[nodiscard]] FieldValue field_at(const MatrixViewF& field, const Point& nodes);

}  // namespace shrom::geometry
