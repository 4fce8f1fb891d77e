#pragma once

#include <shrom/geometry/rasterising.hpp>

// The stages of rasterising. Shapes here have their inside to the left of each edge, and grids have been checked.

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// Sets each cell to the share of it that is covered: of its area, or of its volume about an axis parallel to x or y.
void cover_cells(ShapeView oriented, const std::optional<Axis>& axis, const CellGrid& grid);

/// Sets each cell to how often the contours wind about its centre.
void wind_about_centres(ShapeView oriented, const CellGrid& grid);

/// Replaces each cell's winding number by its signed distance from the segments, whose order is lost.
void windings_to_distances(std::span<Rasteriser::Segment> segments, const CellGrid& grid);

}  // namespace shrom::geometry
#pragma GCC visibility pop
