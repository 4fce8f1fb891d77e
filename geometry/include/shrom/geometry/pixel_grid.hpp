#pragma once

// Tells outlines that were traced on pixels from exact ones, where their file does not say.

#include <shrom/geometry/shapes.hpp>

namespace shrom::geometry {

/// The side of a pixel if the cleaned shape is clearly a staircase on a square grid, in any units and at any place;
/// else 0. A polygon whose few corners happen to be whole numbers is none.
[[nodiscard]] double staircase_pixel(ShapeView shape);

/// Whether the cleaned shape goes in short steps over a grid of this pixel. That is all that a small staircase shows.
[[nodiscard]] bool steps_on_grid(ShapeView shape, double pixel);

/// The pixel that the shapes name, or else that most of the listed ones were traced on. 0 for exact data.
[[nodiscard]] double common_pixel(const Shapes& shapes, std::span<const Index> rows);

}  // namespace shrom::geometry
