#include "shapes/placing.hpp"

#include <shrom/geometry/completion.hpp>

namespace shrom::io {
namespace {

/// Takes each point p to p * scale + offset.
void move_lines(geometry::Domain& domain, const Point& scale, const Point& offset) {
  const auto move = [&](geometry::Line& line) { line.origin = line.origin.cwiseProduct(scale) + offset; };
  if (domain.axis) move(*domain.axis);
  std::ranges::for_each(domain.walls, move);
  std::ranges::for_each(domain.mirrors, move);
}

void move_shapes(Shapes& shapes, const Point& scale, const Point& offset) {
  const auto moved = [&](const Point& point) { return Point(point.cwiseProduct(scale) + offset); };
  for (Point& point : shapes.points) point = moved(point);
  if (auto& box = shapes.frame_bounds) box = {moved(box->low), moved(box->high)};
  move_lines(shapes, scale, offset);
}

void set_pixel_size(Shapes& shapes, double size) {
  const double factor = size / shapes.pixel_size.value_or(1);
  move_shapes(shapes, Point::Constant(factor), Point::Zero());
  if (factor != 1.0) shapes.length_unit.clear();
  shapes.pixel_size = size;
}

void fit_into_box(Shapes& shapes, const geometry::Box& box, const ReadOptions& options) {
  require(!options.pixel_size && !options.tracing.crop,
          "option `field-box` goes with neither option `pixel-size` nor option `crop`");
  const std::optional<geometry::Box> cells = shapes.frame_bounds;
  if (!cells) refuse("it is no field or image, so option `field-box` does not apply");
  const Point scale = box.size().cwiseQuotient(cells->size());
  move_shapes(shapes, scale, box.low - cells->low.cwiseProduct(scale));
  shapes.pixel_size = shapes.pixel_size.value_or(1) * scale.maxCoeff();
}

/// Cell 0 of a mask or a volume fraction has its centre at 0. A solver has its axis or wall at that cell's edge, so a
/// line that is given at 0 moves the cells by half their side.
void put_edges_on_lines(Shapes& shapes, const geometry::Domain& domain) {
  const double half_cell = shapes.pixel_size.value_or(1) / 2;
  Point offset = Point::Zero();
  const auto look_at = [&](const geometry::Line& line) {
    for (const int across : {0, 1}) {
      if (line.direction[across] == 0.0 && line.origin[across] == 0.0) offset[across] = half_cell;
    }
  };
  if (domain.axis) look_at(*domain.axis);
  std::ranges::for_each(domain.walls, look_at);
  std::ranges::for_each(domain.mirrors, look_at);
  move_shapes(shapes, Point::Ones(), offset);
}

}  // namespace

geometry::Domain domain_in_file(const ReadOptions& options) {
  geometry::Domain domain = options.domain;
  move_lines(domain, Point::Constant(1 / options.pixel_size.value_or(1)), Point::Zero());
  return domain;
}

void place_shapes(Shapes& shapes, const Reading& file) {
  const ReadOptions& options = *file.options;
  if (options.field_box) {
    fit_into_box(shapes, *options.field_box, options);
  } else {
    if (options.pixel_size) set_pixel_size(shapes, *options.pixel_size);
    if (file.has_cells && options.domain.has_lines()) put_edges_on_lines(shapes, options.domain);
  }
  if (file.has_facets) {
    geometry::adopt_domain(shapes, options.domain);  // They were closed as they were chained.
  } else {
    geometry::complete(shapes, options.domain);
  }
}

}  // namespace shrom::io
