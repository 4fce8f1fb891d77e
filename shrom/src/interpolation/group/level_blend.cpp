#include "interpolation/group/level_blend.hpp"

#include <shrom/core/kernels.hpp>
#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/level_set.hpp>
#include <shrom/geometry_workspace.hpp>

#include <algorithm>

namespace shrom {
namespace {

using geometry::Grid;
using geometry::Point;
using geometry::Shape;

/// The largest part of a field that is centred on x = 0, or on y = 0.
template <class Field>
auto centred_part(Field& field, const Grid& grid, int axis) {
  const Index nodes = axis == 0 ? field.cols() : field.rows();
  const Index zero = std::clamp<Index>(std::lround(grid.to_nodes({0, 0})[axis]), 0, nodes - 1);
  const Index reach = std::min(zero, nodes - 1 - zero);
  return axis == 0 ? field.block(0, zero - reach, field.rows(), 2 * reach + 1)
                   : field.block(zero - reach, 0, 2 * reach + 1, field.cols());
}

MatrixF mirrored(const MatrixViewF& part, int axis) {
  return axis == 0 ? MatrixF(part.rowwise().reverse()) : MatrixF(part.colwise().reverse());
}

bool is_symmetric(const MatrixF& field, const Grid& grid, int axis) {
  constexpr float tolerance = 0.1F;  // Of a spacing, on average.
  const auto part = centred_part(field, grid, axis);
  return 2 * part.size() > field.size() && (part - mirrored(part, axis)).cwiseAbs().mean() < tolerance;
}

Index nodes_inside(const MatrixF& field) { return (field.array() > 0.0F).count(); }

}  // namespace

Grid blend_grid(geometry::ShapeView start, geometry::ShapeView end, const geometry::Box& box, double pixel) {
  // With 200 steps, the chords lose 0.02% of a disc. A neck or a gap on its way to nothing needs more.
  const double steps_around = start.bodies() == end.bodies() ? 200 : 600;
  constexpr double most_nodes = 60'000;  // Bounds the time of a frame.
  constexpr double margin = 0.1;         // Of the size, for a shape that swings beyond both frames.
  double spacing = (perimeter(start) + perimeter(end)) / 2 / steps_around;
  for (const geometry::ShapeView shape : {start, end}) {
    for (Index b = 0; b < shape.bodies(); ++b) {
      // This is half the radius of a disc, and half the width of a thread.
      spacing = std::min(spacing, std::abs(geometry::signed_area(shape.body(b))) / geometry::perimeter(shape.body(b)));
    }
  }
  const Point size = box.size();
  const double least_by_area = std::sqrt(size.prod() / most_nodes);
  // This one decides for a box that is over 64 times as long as wide.
  const double least_by_side = size.maxCoeff() / std::sqrt(64 * most_nodes);
  spacing = std::max({spacing, pixel / 2, least_by_area, least_by_side});
  // A power of two times the pixel keeps the nodes in step with the pixels.
  if (pixel > 0.0) spacing = pixel * std::exp2(std::round(std::log2(spacing / pixel)));
  const Point border = Point::Constant(2 * spacing + margin * std::sqrt(area_moments(start).area));
  return Grid::covering({box.low - border, box.high + border}, spacing);
}

LevelBlend::LevelBlend(std::vector<Shape> shapes, Index first, const Grid& grid)
    : shapes_(std::move(shapes)), first_(first), grid_(grid) {
  for (const Shape& shape : shapes_) fields_.push_back(signed_distances(shape, grid));
  constexpr double least_kept = 0.8;  // Of the smaller end's area; see level_for.
  least_inside_ = std::lround(least_kept * std::min(nodes_inside(fields_[first]), nodes_inside(fields_[first + 1])));
  for (const int axis : {0, 1}) {
    symmetric_[axis] = is_symmetric(fields_[first], grid, axis) && is_symmetric(fields_[first + 1], grid, axis);
  }
}

Matrix LevelBlend::distances_at(geometry::OutlineView points) const {
  Matrix distances(fields_.size(), points.size());
  for (Index k = 0; k < distances.rows(); ++k) {
    for (Index i = 0; i < distances.cols(); ++i) {
      distances(k, i) = grid_.spacing * geometry::field_at(fields_[k], grid_.to_nodes(points[i])).value;
    }
  }
  return distances;
}

MatrixF LevelBlend::field(const KeyRow& weights) const {
  MatrixF sum = MatrixF::Zero(grid_.rows, grid_.columns);
  for (Index k = 0; k < weights.size(); ++k) {
    core::kernels().f32.add_scaled(static_cast<float>(weights[k]), fields_[k].data(), sum.data(), sum.size());
  }
  return sum;
}

MatrixF LevelBlend::field_of(geometry::ShapeView oriented) const {
  MatrixF field = signed_distances(oriented, grid_);
  for (const int axis : {0, 1}) {
    if (!symmetric_[axis]) continue;
    auto part = centred_part(field, grid_, axis);
    part = (part + mirrored(part, axis)) / 2;
  }
  return field;
}

/// The grid would lose a frame's finest detail. So while the field is still within a fraction of a spacing of that
/// frame's, the frame's own points are moved, each by one step of Newton's method: p += (wanted - f) grad f / |grad
/// f|^2.
std::optional<Shape> LevelBlend::drifted(const MatrixF& field, Index from) const {
  constexpr double reach = 0.5;                // Spacings.
  constexpr double least_squared_slope = 0.3;  // A distance has a slope of 1, but for the ridges between two edges.
  Shape shape = shapes_[from];
  double change = 0.0;
  for (Point& point : shape.points) {
    point = grid_.to_nodes(point);
    const double own = geometry::field_at(fields_[from], point).value;
    change = std::max(change, std::abs(geometry::field_at(field, point).value - own));
    if (change >= reach) return std::nullopt;
  }
  // Over the second half of the reach the detail fades, and the points come to lie on the outline that is traced next.
  const double detail = std::min(1.0, 2 - 2 * change / reach);
  for (Point& point : shape.points) {
    const auto [value, slope] = geometry::field_at(field, point);
    const double wanted = detail * geometry::field_at(fields_[from], point).value;
    point += (wanted - value) / std::max(slope.squaredNorm(), least_squared_slope) * slope;
  }
  geometry::Untangler untangler;
  for (Index b = 0; b < shape.bodies(); ++b) {
    const bool is_hole = geometry::signed_area(shapes_[from].body(b)) < 0.0;
    untangler.untangle(shape.body(b), is_hole);
  }
  return shape;
}

/// A sum of shapes that hardly overlap would wither. Its level is lowered until it keeps most of their area.
float LevelBlend::level_for(const MatrixF& field) const {
  if (nodes_inside(field) >= least_inside_) return 0.0F;
  std::vector<float> values(field.data(), field.data() + field.size());
  std::nth_element(values.begin(), values.begin() + least_inside_, values.end(), std::greater<>());
  return values[least_inside_];
}

Shape LevelBlend::outline(const MatrixF& field, double fraction) const {
  std::optional<Shape> shape = drifted(field, fraction <= 0.5 ? first_ : first_ + 1);
  if (!shape) shape = geometry::trace_level(field, level_for(field), geometry::Holes::keep);
  for (Point& point : shape->points) point = grid_.from_nodes(point);
  return std::move(*shape);
}

}  // namespace shrom
