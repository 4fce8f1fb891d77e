#include <shrom/core/error.hpp>
#include <shrom/geometry/closing.hpp>
#include <shrom/geometry/completion.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/walls.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

/// A line of the domain with the shapes to its left, and the margin of the cut along it.
struct Edge {
  Line line;
  double margin;
};

/// In pixels. An outline that meets the image's border is traced truly up to the last row of pixels, half a pixel from
/// it.
constexpr double border_margin = 0.49;
/// In pixels. The blurred rim of a floor is about so thick.
constexpr double floor_margin = 1.5;
/// As a part of a shape's size: what printing to six digits leaves.
constexpr double printing_error = 1e-6;

Shape oriented(ShapeView shape) {
  Shape result;
  for (const BodyContours& body : find_bodies(shape)) append_oriented(shape, body, result);
  return result;
}

/// Whether the first shape fills the view to the left of the line, as a floor does that was traced with its drop.
bool is_solid_to_left(const Shapes& shapes, const Line& line) {
  constexpr double nearly_all = 0.8;
  if (!shapes.frame_bounds || !shapes.pixel_size || shapes.size() == 0) return false;
  const auto& [low, high] = *shapes.frame_bounds;
  const double room = area(clip(Shape(Outline{low, {high.x(), low.y()}, high, {low.x(), high.y()}}), line));
  const double one_row = *shapes.pixel_size * (high - low).maxCoeff();
  return room > one_row && area(clip(oriented(shapes[0]), line)) > nearly_all * room;
}

Edge wall_edge(const Shapes& shapes, const Line& wall) {
  const double pixel = shapes.pixel_size.value_or(0.0);
  if (is_solid_to_left(shapes, wall)) return {wall.reversed(), floor_margin * pixel};
  if (is_solid_to_left(shapes, wall.reversed())) return {wall, floor_margin * pixel};
  return {facing(wall, shapes.points), border_margin * pixel};
}

/// Whether a contour begins exactly on one edge and ends on another, and leaves each at once.
bool spans_two_edges(OutlineView contour, const Closer& closer) {
  const double tolerance = printing_error * bounds(contour).size().norm();
  const std::optional<Index> first = closer.edge_at(contour.front(), tolerance);
  const std::optional<Index> last = closer.edge_at(contour.back(), tolerance);
  return first && last && first != last && !closer.edge_at(contour[1], tolerance) &&
         !closer.edge_at(contour[contour.size() - 2], tolerance);
}

/// Whether a contour is a line of points from one edge of the domain to another, which its closing step cuts short.
bool is_open_profile(OutlineView contour, const Closer& closer) {
  constexpr std::size_t fewest_points = 5;  // Fewer are the corners of a polygon.
  constexpr double long_step = 3;           // Times the steps beside it.
  if (contour.size() < fewest_points) return false;
  if (spans_two_edges(contour, closer)) return true;
  const double first_step = (contour[1] - contour[0]).norm();
  const double last_step = (contour.back() - contour[contour.size() - 2]).norm();
  const double closing_step = (contour.back() - contour.front()).norm();
  return closing_step > long_step * std::max(first_step, last_step) && closer.edge_at(contour.front(), first_step) &&
         closer.edge_at(contour.back(), last_step);
}

Shape with_profiles_closed(ShapeView shape, Closer& closer) {
  Shape closed;
  Shape profiles;
  for (Index c = 0; c < shape.bodies(); ++c) {
    Shape& kind = is_open_profile(shape.body(c), closer) ? profiles : closed;
    kind.add_body(shape.body(c), shape.contact_of(c));
  }
  require(closer.close(profiles, closed),
          "a line of points runs from one wall to the opposite one, and encloses nothing");
  closed.contact.resize(closed.contact.empty() ? 0 : closed.points.size());
  return closed;
}

/// Puts onto the line those points that miss it only because they were printed to six digits.
void snap(Shape& shape, const Line& line) {
  if (shape.points.empty()) return;
  const double tolerance = printing_error * bounds(shape.points).size().norm();
  for (Point& point : shape.points) {
    if (std::abs(line.height(point)) < tolerance) point = line.foot(point);
  }
}

void check_mirrors(std::span<const Edge> halving) {
  for (std::size_t i = 0; i < halving.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      require(std::abs(halving[i].line.direction.dot(halving[j].line.direction)) < 1e-9,
              "the axis and the mirrors must be at right angles to each other; where the domain ends at a second, "
              "parallel mirror, give that as option `wall`");
    }
  }
}

std::vector<Line> symmetry_lines(const Domain& domain) {
  std::vector<Line> lines = domain.mirrors;
  if (domain.axis) lines.insert(lines.begin(), *domain.axis);
  return lines;
}

/// A side of the view that is a line of the domain cuts nothing off, so it is moved out as far again.
void open_view(Box& view, std::span<const Line> lines, double pixel) {
  for (const Line& line : lines) {
    const Outline corners{view.low, view.high};
    if (reach_of(corners, line).right > 2 * pixel) continue;
    view = view.with(bounds(Outline{line.reflect(view.low), line.reflect(view.high)}));
  }
}

void add_images(std::vector<Line>& walls, const Line& mirror) {
  for (const Line& wall : std::vector(walls)) {
    const bool is_parallel = std::abs(cross(wall.direction, mirror.direction)) < 1e-9;
    const Line image{mirror.reflect(wall.origin), wall.reversed().direction};
    const auto is_image = [&](const Line& other) {
      return std::abs(other.height(image.origin)) < 1e-9 * image.origin.norm();
    };
    if (is_parallel && std::ranges::none_of(walls, is_image)) walls.push_back(image);
  }
}

}  // namespace

void adopt_domain(Shapes& shapes, const Domain& given) {
  shapes.take_over(given);
  if (given.walls.empty()) return;
  for (Line& wall : shapes.walls) wall = facing(wall, shapes.points);
  for (const Line& mirror : symmetry_lines(given)) add_images(shapes.walls, mirror);
}

void complete(Shapes& shapes, const Domain& given) {
  std::vector<Edge> walls;
  std::vector<Edge> halving;
  std::vector<Line> lines;
  for (const Line& wall : given.walls) lines.push_back(walls.emplace_back(wall_edge(shapes, wall)).line);
  for (const Line& line : symmetry_lines(given)) {
    if (!is_one_sided(shapes.points, line)) continue;
    halving.push_back({facing(line, shapes.points), border_margin * shapes.pixel_size.value_or(0.0)});
    lines.push_back(halving.back().line);
  }
  check_mirrors(halving);

  Closer closer;
  Cutter cutter;
  closer.set_edges(lines);
  const auto make_whole = [&](ShapeView part) {
    Shape shape = shapes.frame_bounds ? Shape(part) : with_profiles_closed(part, closer);
    for (const Line& line : lines) snap(shape, line);
    for (const Edge& wall : walls) {
      const auto is_beyond = [&](const Point& point) { return wall.line.height(point) < wall.margin; };
      if (std::ranges::any_of(shape.points, is_beyond)) shape = cutter.clip(oriented(shape), wall.line, wall.margin);
    }
    for (const Edge& mirror : halving) shape = cutter.unfold(shape, mirror.line, mirror.margin);
    return shape;
  };
  if (!lines.empty()) shapes.change_outlines(make_whole);
  if (shapes.frame_bounds) open_view(*shapes.frame_bounds, lines, shapes.pixel_size.value_or(0.0));
  adopt_domain(shapes, given);
}

}  // namespace shrom::geometry
