#pragma once

// Shapes as the fields that a solver starts from. docs/exporting.md has the methods.

#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/shapes.hpp>

namespace shrom::geometry {

/// A host's own grid, borrowed. The cell (i, j), for i < nx and j < ny, has its centre at origin + (i dx, j dy).
struct CellGrid {
  double* values = nullptr;  ///< That of cell (i, j) is values[i + j * stride].
  Index nx = 0;
  Index ny = 0;
  Index stride = 0;  ///< 0 means nx. A larger one steps over ghost cells, which are left alone.
  Point origin = Point::Zero();
  Point spacing = Point::Ones();  ///< dx and dy. They may differ, and be negative.

  /// The grid of nx by ny cells whose outer edges are those of the box.
  [[nodiscard]] static CellGrid filling(const Box& box, Index nx, Index ny, double* values);

  [[nodiscard]] std::span<double> row(Index j) const {
    return {values + j * (stride == 0 ? nx : stride), static_cast<std::size_t>(nx)};
  }
  [[nodiscard]] Point centre(Index i, Index j) const { return origin + spacing.cwiseProduct(Point(i, j)); }
  /// The coordinates in which cell (i, j) is the square from (i, j) to (i + 1, j + 1).
  [[nodiscard]] Point to_cells(const Point& point) const {
    return (point - origin).cwiseQuotient(spacing) + Point::Constant(0.5);
  }
};

/// The coordinate that is constant along a line: 0 for x = c, 1 for y = c, and nothing if the line is slanted.
[[nodiscard]] std::optional<int> constant_coordinate(const Line& line);

/// Fills grids from shapes. Contours may run either way, and reach beyond the grid; they should not cross. Once it has
/// seen shapes as large, it allocates nothing, whatever the grid. Each call throws InputError, and leaves the values
/// alone, if the grid has no cells or a coordinate is not finite.
class Rasteriser {
 public:
  /// The share of each cell's area that the shape covers, exact but for rounding.
  void fill_fractions(ShapeView shape, const CellGrid& grid);

  /// The share of the volume that each cell sweeps out about the axis: the integral of the radius over the covered
  /// part, divided by that over the cell. Throws InputError unless the axis is parallel to x or y.
  void fill_revolved_fractions(ShapeView shape, const Axis& axis, const CellGrid& grid);

  /// The exact distance from each cell's centre to the interface, in the shape's units, and negative inside. An edge
  /// that lies on a wall is no interface: the body goes on behind the wall as its mirror image. Where there is no
  /// interface at all, the distance is the grid's diagonal.
  void fill_level_set(ShapeView shape, std::span<const Line> walls, const CellGrid& grid);

  /// An edge of the interface.
  struct Segment {
    Point start;
    Point step;
    double per_squared_length;
  };

 private:
  void orient(ShapeView shape);

  Nesting nesting_;
  Shape oriented_;
  std::vector<Segment> interface_;
};

}  // namespace shrom::geometry
