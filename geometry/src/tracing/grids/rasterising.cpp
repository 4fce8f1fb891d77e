#include <shrom/core/error.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/rasterising.hpp>

#include "tracing/grids/cell_sweeps.hpp"

#include <algorithm>

namespace shrom::geometry {
namespace {

/// A point lies on a wall if it is within this share of a cell of it. The grid could not show so thin a gap.
constexpr double wall_gap_in_cells = 0.01;

void check_cell_grid(const CellGrid& grid) {
  constexpr double largest = 1e60;  // Squared distances, and any shape's coordinates in cells, then stay finite.
  require(grid.nx > 0 && grid.ny > 0, "a grid needs at least one cell, and has ", grid.nx, " x ", grid.ny);
  require(grid.values != nullptr, "the grid's values are null");
  require(grid.stride == 0 || grid.stride >= grid.nx, "the grid's stride, ", grid.stride, ", is less than nx, ",
          grid.nx);
  require((grid.origin.array().abs() < largest).all(), "the grid's origin must be finite, and is (", grid.origin.x(),
          ", ", grid.origin.y(), ")");
  const Point sides = grid.spacing.cwiseAbs();
  require((sides.array() > 1 / largest && sides.array() < largest).all(),
          "the grid's dx and dy must be finite and not 0, and are ", grid.spacing.x(), " and ", grid.spacing.y());
}

/// A wall, as a grid sees it.
struct GridWall {
  Line line;
  double gap;

  GridWall(const Line& wall, const CellGrid& grid)
      : line(wall), gap(wall_gap_in_cells * wall.normal().cwiseProduct(grid.spacing).norm()) {}

  [[nodiscard]] bool holds(const Point& point) const { return std::abs(line.height(point)) <= gap; }
  [[nodiscard]] bool holds(const Point& from, const Point& to) const { return holds(from) && holds(to); }

  [[nodiscard]] bool is_wetted_by(OutlineView contour) const {
    for (Index i = 0, before = std::ssize(contour) - 1; i < std::ssize(contour); before = i++) {
      if (holds(contour[before], contour[i])) return true;
    }
    return false;
  }

  /// A point on the wall is its own image, so that no crack opens between a body and its image.
  [[nodiscard]] Point image_of(const Point& point) const {
    if (holds(point)) return point;
    return point - 2 * line.height(point) * line.normal();
  }
};

/// Appends the mirror image of each contour that has an edge on the wall.
void add_wall_images(const GridWall& wall, Shape& oriented) {
  const Index contours = oriented.bodies();
  for (Index c = 0; c < contours; ++c) {
    if (!wall.is_wetted_by(oriented.body(c))) continue;
    // Backwards, which keeps the inside to the left.
    for (Index p = oriented.offsets[c + 1] - 1; p >= oriented.offsets[c]; --p) {
      oriented.points.push_back(wall.image_of(oriented.points[p]));
    }
    oriented.end_body();
  }
}

/// Lists the edges that lie on no wall.
void list_interface(ShapeView shape, std::span<const Line> walls, const CellGrid& grid,
                    std::vector<Rasteriser::Segment>& segments) {
  segments.clear();
  for (Index c = 0; c < shape.bodies(); ++c) {
    const OutlineView contour = shape.body(c);
    for (Index i = 0, before = std::ssize(contour) - 1; i < std::ssize(contour); before = i++) {
      const auto holds_edge = [&](const Line& wall) { return GridWall(wall, grid).holds(contour[before], contour[i]); };
      const Point step = contour[i] - contour[before];
      const bool has_length = std::isnormal(step.squaredNorm());
      if (has_length && std::ranges::none_of(walls, holds_edge)) {
        segments.push_back({contour[before], step, 1 / step.squaredNorm()});
      }
    }
  }
}

}  // namespace

CellGrid CellGrid::filling(const Box& box, Index nx, Index ny, double* values) {
  const Point spacing = box.size().cwiseQuotient(Point(nx, ny));
  return {.values = values, .nx = nx, .ny = ny, .origin = box.low + spacing / 2, .spacing = spacing};
}

std::optional<int> constant_coordinate(const Line& line) {
  constexpr double slant = 1e-7;  // What is left of a right angle in single precision.
  if (std::abs(line.direction.x()) <= slant) return 0;
  if (std::abs(line.direction.y()) <= slant) return 1;
  return std::nullopt;
}

void Rasteriser::fill_fractions(ShapeView shape, const CellGrid& grid) {
  check_cell_grid(grid);
  orient(shape);
  cover_cells(oriented_, std::nullopt, grid);
}

void Rasteriser::fill_revolved_fractions(ShapeView shape, const Axis& axis, const CellGrid& grid) {
  check_cell_grid(grid);
  require(constant_coordinate(axis).has_value(),
          "fractions of a volume of revolution need an axis parallel to x or y, and its direction is (",
          axis.direction.x(), ", ", axis.direction.y(), ")");
  require(grid.to_cells(axis.origin).allFinite(), "the axis must pass through a finite point");
  orient(shape);
  cover_cells(oriented_, axis, grid);
}

void Rasteriser::fill_level_set(ShapeView shape, std::span<const Line> walls, const CellGrid& grid) {
  check_cell_grid(grid);
  orient(shape);
  for (const Line& wall : walls) add_wall_images(GridWall(wall, grid), oriented_);
  list_interface(oriented_, walls, grid, interface_);
  wind_about_centres(oriented_, grid);
  windings_to_distances(interface_, grid);
}

void Rasteriser::orient(ShapeView shape) {
  check_limits(shape);
  nesting_.find(shape);
  oriented_.clear();
  for (Index c = 0; c < shape.bodies(); ++c) {
    const OutlineView contour = shape.body(c);
    if (!encloses_area(contour)) continue;
    oriented_.add_body(contour);
    const bool runs_as_hole = signed_area(contour) < 0.0;
    if (runs_as_hole != nesting_.is_hole(c)) std::ranges::reverse(oriented_.body(oriented_.bodies() - 1));
  }
}

}  // namespace shrom::geometry
