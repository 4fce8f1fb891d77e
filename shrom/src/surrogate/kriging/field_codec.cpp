#include "surrogate/kriging/field_codec.hpp"

#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/level_set.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/revolution.hpp>
#include <shrom/geometry/symmetry.hpp>

#include <algorithm>
#include <numeric>

namespace shrom {
namespace {

using geometry::Line;
using geometry::Point;
using geometry::Shape;
using geometry::ShapeView;

constexpr Index margin_columns = 2;  // Beyond each end of the shape.
constexpr double row_spacing = 0.1;  // In half widths.

/// The height of a row of nodes above the shape's middle, in half widths.
double row_height(Index row, Index rows) {
  return row_spacing * static_cast<double>(row - (rows - FieldCodec::half_rows));
}

/// With the inside to the left of each edge, and without what the grid cannot hold: specks, and small bubbles, which
/// would dent the distances deep inside a drop.
Shape main_bodies(ShapeView shape) {
  constexpr double least_hole = 0.02;  // Of the area.
  constexpr double least_body = 5e-4;
  const double whole = area(shape);
  const Shape filled = fill_holes(shape, least_hole * whole);
  Shape kept;
  for (const geometry::BodyContours& body : find_bodies(filled)) {
    if (std::abs(geometry::signed_area(filled.body(body.outline))) > least_body * whole)
      append_oriented(filled, body, kept);
  }
  return kept;
}

/// Calls visit(station, y, side) wherever an edge crosses the upright line at one of the ascending stations. `side` is
/// 1 where the line leaves the shape going up, and -1 where it enters.
template <class Visit>
void for_each_crossing(const Shape& shape, std::span<const double> stations, const Visit& visit) {
  for (Index c = 0; c < shape.bodies(); ++c) {
    const geometry::OutlineView contour = shape.body(c);
    for (Index i = 0, before = std::ssize(contour) - 1; i < std::ssize(contour); before = i++) {
      const Point& from = contour[before];
      const Point step = contour[i] - from;
      const auto [low, high] = std::minmax(from.x(), contour[i].x());
      for (auto x = std::ranges::lower_bound(stations, low); x != stations.end() && *x < high; ++x)
        visit(x - stations.begin(), from.y() + (*x - from.x()) / step.x() * step.y(), step.x() < 0.0 ? 1 : -1);
    }
  }
}

/// Columns that share out the shape evenly: half by its length, and half by its mass. So a column stays with about the
/// same liquid as that flows along, and a thread or a gap still gets some.
std::vector<double> place_columns(const Shape& shape, const geometry::Box& box, bool revolved) {
  constexpr Index slices = 400;
  constexpr double margin = 1.0 / 30;  // Of the length, for each column beyond the ends.
  const double length = box.size().x();
  const double middle = std::midpoint(box.low.y(), box.high.y());
  std::vector<double> stations(slices);
  for (Index s = 0; s < slices; ++s) stations[s] = box.low.x() + length * (static_cast<double>(s) + 0.5) / slices;
  Row mass = Row::Zero(slices);
  for_each_crossing(shape, stations, [&](Index s, double y, int side) {
    mass[s] += side * (y - middle) * (revolved ? std::abs(y - middle) : 1.0);
  });
  const Row shares = mass.cwiseMax(0.0).array() + std::max(mass.mean(), 1e-300);

  constexpr Index inner = FieldCodec::columns - 2 * margin_columns;
  std::vector<double> places;
  for (Index k = margin_columns; k > 0; --k) places.push_back(box.low.x() - static_cast<double>(k) * margin * length);
  const double total = shares.sum();
  double passed = 0.0;
  for (Index k = 0, s = 0; k < inner; ++k) {
    const double goal = total * static_cast<double>(k) / (inner - 1);
    for (; s + 1 < slices && passed + shares[s] < goal; ++s) passed += shares[s];
    places.push_back(box.low.x() + length * (static_cast<double>(s) + (goal - passed) / shares[s]) / slices);
  }
  for (Index k = 1; k <= margin_columns; ++k) places.push_back(box.high.x() + static_cast<double>(k) * margin * length);
  return places;
}

/// The distance from each node, at one of the `xs` and one of the `ys`, to the nearest edge.
MatrixF distances_to_edges(const Shape& shape, const RowF& xs, const RowF& ys) {
  MatrixF squares = MatrixF::Constant(ys.size(), xs.size(), HUGE_VALF);
  for (Index c = 0; c < shape.bodies(); ++c) {
    const geometry::OutlineView contour = shape.body(c);
    for (Index i = 0, before = std::ssize(contour) - 1; i < std::ssize(contour); before = i++) {
      const auto from = contour[before].cast<float>().eval();
      const auto step = (contour[i] - contour[before]).cast<float>().eval();
      if (step.squaredNorm() == 0.0F || std::max(from.y(), from.y() + step.y()) < ys[0]) continue;
      const auto per_length = (step / step.squaredNorm()).eval();
      const Eigen::Array<float, 1, FieldCodec::columns> dx = xs.array() - from.x();
      for (Index row = 0; row < ys.size(); ++row) {
        const float dy = ys[row] - from.y();
        const auto along = (dx * per_length.x() + dy * per_length.y()).max(0.0F).min(1.0F).eval();
        squares.row(row).array() =
            squares.row(row).array().min((dx - along * step.x()).square() + (dy - along * step.y()).square());
      }
    }
  }
  return squares.cwiseSqrt();
}

/// The shape in coordinates along the line and across it, with no more points than the grid can tell apart.
Shape in_frame_of(const Line& line, const Shape& shape) {
  constexpr double most_points = 600;
  const double length = perimeter(shape);
  Shape local;
  for (Index c = 0; c < shape.bodies(); ++c) {
    const geometry::OutlineView contour = shape.body(c);
    const Index enough = 16 + static_cast<Index>(most_points * geometry::perimeter(contour) / length);
    if (std::ssize(contour) > enough) {
      geometry::resample(contour, enough, local.points);
      local.end_body();
    } else {
      local.add_body(contour);
    }
  }
  for (Point& point : local.points) point = {line.along(point), line.height(point)};
  return local;
}

/// How far the shape is from the wall. If it sits on the wall, minus a quarter of the width of the contact: that passes
/// through zero about as fast, when a drop lifts off.
double gap_to(const Line& wall, const Shape& shape) {
  const double touch = 1e-3 * std::sqrt(area(shape));
  double least = HUGE_VAL;
  for (const Point& point : shape.points) least = std::min(least, wall.height(point));
  return least > touch ? least : -wetting(shape, wall, touch).length / 4;
}

/// The volume and the surface, or the area and the perimeter.
std::pair<double, double> amount_and_boundary(const FieldCodec& codec, const Shape& shape) {
  if (!codec.revolved) return {area(shape), perimeter(shape)};
  const geometry::Axis own_axis{centroid(shape), codec.main.direction};
  geometry::Sweep total;
  for (Index c = 0; c < shape.bodies(); ++c) total += sweep(shape.body(c), own_axis);
  return {std::abs(total.volume), total.surface};
}

/// A row, unpacked for tracing.
struct StretchedField {
  const FieldCodec& codec;
  std::vector<double> places;  // Of the columns.
  double middle;
  double half_width;
  MatrixF values;  // Of both halves.

  StretchedField(const FieldCodec& of, std::span<const float> row)
      : codec(of),
        places(row.begin(), row.begin() + FieldCodec::columns),
        middle(row[FieldCodec::middle_entry]),
        half_width(std::abs(row[FieldCodec::half_width_entry])),
        values(2 * FieldCodec::half_rows - 1, FieldCodec::columns) {
    // Weights may be negative, and so put columns out of order.
    const double least_step = 1e-4 * half_width;
    for (std::size_t k = 1; k < places.size(); ++k) places[k] = std::max(places[k], places[k - 1] + least_step);
    const Eigen::Map<const MatrixF> nodes(&row[FieldCodec::first_node], codec.rows(), FieldCodec::columns);
    if (codec.rows() < values.rows()) values.topRows(codec.rows()) = nodes.colwise().reverse();
    values.bottomRows(codec.rows()) = nodes;
  }

  [[nodiscard]] Shape trace(double level) const {
    Shape shape = geometry::trace_level(values, static_cast<float>(level));
    for (Point& point : shape.points) {
      const Index column = std::clamp<Index>(static_cast<Index>(point.x()), 0, FieldCodec::columns - 2);
      const double along = std::lerp(places[column], places[column + 1], point.x() - static_cast<double>(column));
      const double across = middle + half_width * row_spacing * (point.y() - (FieldCodec::half_rows - 1));
      point = codec.main.origin + along * codec.main.direction + across * codec.main.normal();
    }
    return main_bodies(shape);
  }
};

/// A sum of level sets encloses too little where the shapes differ. Newton's method moves the level to make up for it.
Shape trace_about_amount(const StretchedField& field, double amount) {
  constexpr int least_steps = 2;
  constexpr int most_steps = 8;
  constexpr double close_enough = 0.03;  // Of the amount.
  const double longest_step = field.half_width / 4;
  double level = std::min(0.0, field.values.maxCoeff() - row_spacing * field.half_width);
  Shape shape = field.trace(level);
  for (int step = 0; step < most_steps && shape.bodies() > 0; ++step) {
    const auto [found, boundary] = amount_and_boundary(field.codec, shape);
    if (step >= least_steps && std::abs(found - amount) < close_enough * amount) break;
    level += std::clamp((found - amount) / boundary, -longest_step, longest_step);
    Shape next = field.trace(level);
    if (next.bodies() == 0) break;
    shape = std::move(next);
  }
  return shape;
}

/// Moves a shape that is to sit on the wall just into it.
void press_onto(const Line& wall, Shape& shape) {
  const double depth = 1e-3 * std::sqrt(area(shape));
  const double least =
      wall.height(std::ranges::min(shape.points, {}, [&](const Point& point) { return wall.height(point); }));
  if (least < -depth) return;
  for (Point& point : shape.points) point -= (least + depth) * wall.normal();
}

}  // namespace

FieldCodec FieldCodec::fit(const geometry::Shapes& shapes, std::span<const Index> rows) {
  FieldCodec codec{.revolved = shapes.axis.has_value(), .constraints = constraints_of(shapes, rows)};
  // The origin lies among the shapes, so that single precision is enough wherever they are.
  const Point origin = centroid(shapes[rows[0]]);
  Point spread = Point::Zero();
  for (const Index i : rows) spread += geometry::bounds(shapes[i].all_points()).size().cwiseMax(0.0);
  codec.main = {origin, Point::Unit(spread.x() >= spread.y() ? 0 : 1)};
  if (!codec.constraints.walls.empty()) codec.main.direction = codec.constraints.walls[0].normal();
  if (shapes.axis) codec.main = {shapes.axis->foot(origin), shapes.axis->direction};
  return codec;
}

double FieldCodec::encode(ShapeView shape, std::span<float> row) const {
  if (!geometry::has_body(shape)) return 0.0;
  const Shape bodies = main_bodies(shape);
  if (bodies.bodies() == 0) return 0.0;
  const Shape local = in_frame_of(main, bodies);
  const geometry::Box box = geometry::bounds(local.points);
  const double middle = constraints.axis ? 0.0 : std::midpoint(box.low.y(), box.high.y());
  const double half_width = box.size().y() / 2;
  const std::vector<double> places = place_columns(local, box, revolved);
  std::ranges::copy(places, row.begin());
  row[middle_entry] = static_cast<float>(middle);
  row[half_width_entry] = static_cast<float>(half_width);
  row[gap_entry] = constraints.walls.empty() ? 0.0F : static_cast<float>(gap_to(constraints.walls[0], bodies));

  RowF heights(rows());
  for (Index r = 0; r < rows(); ++r) heights[r] = static_cast<float>(middle + half_width * row_height(r, rows()));
  Eigen::Map<MatrixF> nodes(&row[first_node], rows(), columns);
  nodes = -distances_to_edges(local, as_row(row.first(columns)), heights);
  for_each_crossing(local, places, [&](Index column, double y, int /*side*/) {
    for (Index r = 0; r < rows() && heights[r] < y; ++r) nodes(r, column) = -nodes(r, column);
  });
  return amount_and_boundary(*this, bodies).first;
}

Shape FieldCodec::decode(std::span<const float> row, double amount) const {
  Shape shape = trace_about_amount({*this, row}, amount);
  if (shape.bodies() == 0) return shape;
  if (row[gap_entry] < 0.0F && !constraints.walls.empty()) press_onto(constraints.walls[0], shape);
  geometry::Symmetriser symmetrise;
  for (const Line& wall : constraints.walls) symmetrise.onto_wall(shape, wall);
  for (const Line& mirror : constraints.mirrors) symmetrise.about_mirror(shape, mirror);

  // The last percent is made up across the main line, which leaves symmetry and the first wall as they are.
  const double ratio = amount / amount_and_boundary(*this, shape).first;
  constexpr double most_stretch = 1.25;  // More would be another shape.
  const double stretch = std::clamp(revolved ? std::sqrt(ratio) : ratio, 1 / most_stretch, most_stretch);
  const Line middle{centroid(shape), main.direction};
  for (Point& point : shape.points) point += (stretch - 1) * middle.height(point) * middle.normal();
  for (const Line& wall : constraints.walls) {
    if (reach_of(shape.points, wall).right > 0.0) shape = clip(shape, wall);
  }
  return shape;
}

}  // namespace shrom
