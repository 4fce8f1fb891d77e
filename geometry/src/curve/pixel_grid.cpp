#include <shrom/core/error.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/pixel_grid.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

/// Of a cell, for coordinates that were printed to a few digits.
constexpr double grid_tolerance = 0.02;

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
  bool on_grid = false;
  Index short_steps = 0;  // Exact data that is printed to a few decimals lies on a grid too, but takes long steps.
  bool chequered = true;  // Whether it visits only every other node.

  GridWalk(ShapeView shape, double pitch, double longest_short_step) {
    on_grid = all_steps(shape, [&](const Point& step) {
      const Point cells = (step / pitch).array().round();
      short_steps += cells.maxCoeff() <= longest_short_step ? 1 : 0;
      chequered = chequered && std::fmod(cells.sum(), 2.0) == 0.0;
      return (step / pitch - cells).cwiseAbs().maxCoeff() <= grid_tolerance * std::min(cells.maxCoeff(), 5.0);
    });
  }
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
  const GridWalk walk(shape, pitch, 4);
  if (!walk.on_grid || 3 * walk.short_steps < corners) return 0.0;
  if (2 * area(shape) < least_thickness * pitch * perimeter(shape)) return 0.0;
  // Marching squares on a mask visits the midpoints of pixel sides: every other node of a grid of half pixels.
  return walk.chequered ? 2 * pitch : pitch;
}

bool steps_on_grid(ShapeView shape, double pixel) {
  if (!(pixel > 0.0)) return false;
  const GridWalk walk(shape, pixel / 2, 4);  // Half pixels hold the corners, centres and sides of pixels alike.
  return walk.on_grid && 3 * walk.short_steps >= std::ssize(shape.all_points());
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
  const auto on_grid = std::ranges::count_if(rows, [&](Index i) { return steps_on_grid(cleaned(i), pixel); });
  return 2 * on_grid >= std::ssize(rows) ? pixel : 0.0;
}

}  // namespace shrom::geometry
