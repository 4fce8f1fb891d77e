// Shapes on their way back to a solver: into its own grid, or into a file.

#include <shrom/io/shapes_file.hpp>

#include "c/boundary.hpp"

namespace shrom {
namespace {

/// A line is given as a point and a direction: x, y, dx, dy.
constexpr Index numbers_a_line = 4;

geometry::CellGrid cell_grid_of(const shrom_grid* given) {
  const shrom_grid& grid = *needed(given, "grid");
  return {grid.values, grid.nx, grid.ny, grid.stride, {grid.x0, grid.y0}, {grid.dx, grid.dy}};
}

geometry::Line line_of_numbers(const double* numbers, const char* name) {
  const geometry::Point origin(numbers[0], numbers[1]);
  const geometry::Point direction(numbers[2], numbers[3]);
  require(origin.allFinite() && std::isnormal(direction.norm()), "the argument '", name,
          "' needs a finite point, and a direction that is not 0");
  return {origin, direction.normalized()};
}

}  // namespace

extern "C" {

shrom_status shrom_fill_fractions(const shrom_shape* shape, const double* axis, shrom_workspace* workspace,
                                  const shrom_grid* grid) {
  return guarded([&] {
    geometry::Rasteriser& rasteriser = needed(workspace, "workspace")->rasteriser;
    if (axis == nullptr) return rasteriser.fill_fractions(from_c(shape), cell_grid_of(grid));
    rasteriser.fill_revolved_fractions(from_c(shape), line_of_numbers(axis, "axis"), cell_grid_of(grid));
  });
}

shrom_status shrom_fill_level_set(const shrom_shape* shape, const double* walls, ptrdiff_t count,
                                  shrom_workspace* workspace, const shrom_grid* grid) {
  return guarded([&] {
    std::vector<geometry::Line>& lines = needed(workspace, "workspace")->grid_walls;
    const auto numbers = needed_rows(walls, count, numbers_a_line, "walls");
    lines.clear();
    for (const auto& wall : numbers.rowwise()) lines.push_back(line_of_numbers(wall.data(), "walls"));
    workspace->rasteriser.fill_level_set(from_c(shape), lines, cell_grid_of(grid));
  });
}

shrom_status shrom_shapes_write_with(const shrom_shapes* shapes, const char* path, const char* options) {
  return guarded(
      [&] { io::write_shapes(needed(path, "path"), *needed(shapes, "shapes"), parsed<io::WriteOptions>(options)); });
}

}  // extern "C"
}  // namespace shrom
