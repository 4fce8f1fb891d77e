#include <shrom/core/error.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/pixel_grid.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

/// How far a step may miss the grid, for each cell of its length. Coordinates are often printed to a few digits only.
constexpr double grid_tolerance = 0.02;
/// The tolerance grows no further beyond so many cells, or every long step would pass.
constexpr double most_tolerated_cells = 5.0;
/// A step of up to so many cells is short. A staircase has many, and exact data that is printed to a few decimals has
/// next to none, though it lies on a grid too.
constexpr double longest_short_step = 4;

/// Calls visit(step) with the absolute steps between corners, for as long as it returns true.
template <class Visit>
bool all_steps(ShapeView shape, const Visit& visit) {
  for (Index b = 0; b < shape.bodies(); ++b) {
    const OutlineView body = shape.body(b);
    for (Index i = 0, before = std::ssize(body) - 1; i < std::ssize(body); before = i++) {
      if (!visit(Point((body[i] - body[before]).cwiseAbs()))) return false;
    }
  }
  return true;
}

/// How a shape's corners lie on a grid.
struct GridWalk {
  bool on_grid = false;   // Whether every step is a whole number of cells.
  Index short_steps = 0;  // The number of steps that are short.
  bool chequered = true;  // Whether it visits only every other node.

  GridWalk(ShapeView shape, double pitch) {
    on_grid = all_steps(shape, [&](const Point& step) {
      const Point cells = (step / pitch).array().round();
      if (cells.maxCoeff() <= longest_short_step) ++short_steps;
      chequered = chequered && std::fmod(cells.sum(), 2.0) == 0.0;
      const double miss = (step / pitch - cells).cwiseAbs().maxCoeff();
      return miss <= grid_tolerance * std::min(cells.maxCoeff(), most_tolerated_cells);
    });
  }

  /// Whether it stays on the grid, and at least a third of its steps are short.
  [[nodiscard]] bool is_staircase(Index corners) const { return on_grid && 3 * short_steps >= corners; }
};

}  // namespace

double staircase_pixel(ShapeView shape) {
  constexpr Index least_corners = 24;  // A disc of 7 pixels' radius has about so many. Crosses and letters have fewer.
  constexpr double least_thickness = 4;  // In cells. A comb or a maze is thinner, and smoothing would ruin it.
  const Index corners = std::ssize(shape.all_points());
  if (corners < least_corners) return 0.0;
  double pitch = HUGE_VAL;
  all_steps(shape, [&](const Point& step) {
    const bool is_oblique = step.minCoeff() > grid_tolerance * step.maxCoeff();
    pitch = std::min(pitch, is_oblique ? step.minCoeff() : step.maxCoeff());
    return true;
  });
  if (!(pitch > 0.0)) return 0.0;
  const GridWalk walk(shape, pitch);
  if (!walk.is_staircase(corners)) return 0.0;
  // The thickness of a thin body is 2 area / perimeter.
  if (2 * area(shape) < least_thickness * pitch * perimeter(shape)) return 0.0;
  // Marching squares on a mask visits the midpoints of pixel sides: every other node of a grid of half pixels.
  return walk.chequered ? 2 * pitch : pitch;
}

bool steps_on_grid(ShapeView shape, double pixel) {
  if (!(pixel > 0.0)) return false;
  const GridWalk walk(shape, pixel / 2);  // Half pixels hold the corners, centres and sides of pixels alike.
  return walk.is_staircase(std::ssize(shape.all_points()));
}

double common_pixel(const Shapes& shapes, std::span<const Index> rows) {
  if (shapes.pixel_size) return *shapes.pixel_size;
  Cleaner clean;
  const auto cleaned = [&](Index i) -> const Shape& {
    return with_place([&] { return shapes.place(i); }, [&]() -> const Shape& { return clean(shapes[i]); });
  };
  std::vector<double> pixels;
  for (const Index i : rows) {
    const double pixel = staircase_pixel(cleaned(i));
    if (pixel > 0.0) pixels.push_back(pixel);
  }
  if (pixels.empty()) return 0.0;
  const double pixel = core::median(pixels);
  if (2 * pixels.size() >= rows.size()) return pixel;
  // Fewer than half are clearly staircases. The others may be too small to show more than that they fit the grid.
  const auto on_grid = std::ranges::count_if(rows, [&](Index i) { return steps_on_grid(cleaned(i), pixel); });
  return 2 * on_grid >= std::ssize(rows) ? pixel : 0.0;
}

}  // namespace shrom::geometry
