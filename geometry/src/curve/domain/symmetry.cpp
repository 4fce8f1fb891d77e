#include <shrom/core/random.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry/symmetry.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

/// Where an edge of a contour crosses a line.
struct Tip {
  Index edge = -1;
  Point point = Point::Zero();
};

/// The first and the last crossing along the line.
std::pair<Tip, Tip> tips_of(OutlineView contour, const Line& line) {
  Tip first;
  Tip last;
  for (Index i = 0; i < std::ssize(contour); ++i) {
    const Point& from = contour[i];
    const Point& to = contour[(i + 1) % contour.size()];
    const double from_height = line.height(from);
    const double to_height = line.height(to);
    if ((from_height > 0.0) == (to_height > 0.0)) continue;
    const Tip tip{i, from + from_height / (from_height - to_height) * (to - from)};
    if (first.edge < 0 || line.along(tip.point) < line.along(first.point)) first = tip;
    if (last.edge < 0 || line.along(tip.point) > line.along(last.point)) last = tip;
  }
  return {first, last};
}

/// Fills `side` with the way from one tip to the other, and returns its length.
double side_between(OutlineView contour, const Tip& from, const Tip& to, Outline& side) {
  side.assign(1, from.point);
  for (Index i = from.edge; i != to.edge;) {
    i = (i + 1) % std::ssize(contour);
    side.push_back(contour[i]);
  }
  side.push_back(to.point);
  return perimeter(side) - (to.point - from.point).norm();
}

}  // namespace

bool is_section_of_ring(ShapeView shape, OutlineView contour, const Line& axis) {
  const Reach reach = reach_of(contour, axis);
  if (std::min(reach.left, reach.right) > 0.0) return false;
  const Box box = bounds(contour);
  const Point image = axis.reflect((box.low + box.high) / 2);
  for (Index other = 0; other < shape.bodies(); ++other) {
    const Reach other_reach = reach_of(shape.body(other), axis);
    const bool is_across = (reach.left > 0.0 ? other_reach.left : other_reach.right) == 0.0;
    if (is_across && bounds(shape.body(other)).holds({image, image})) return true;
  }
  return false;
}

double asymmetry(ShapeView shape, const Line& mirror) {
  Shape image(shape);
  for (Point& point : image.points) point = mirror.reflect(point);
  return 1 - iou(shape, image);
}

Domain constraints_of(const Shapes& shapes, std::span<const Index> rows) {
  constexpr Index sample_size = 100;
  constexpr double most_asymmetry = 0.01;  // Ten times the precision of an IoU.
  constexpr double most_depth = 0.01;      // Into a wall, as a part of the shape's height.
  std::vector<ShapeView> sample;
  Outline points;
  for (const Index k : core::Random(0, "constraints").sample(std::ssize(rows), sample_size)) {
    const OutlineView own = shapes[rows[k]].all_points();
    if (own.empty()) continue;
    sample.push_back(shapes[rows[k]]);
    points.insert(points.end(), own.begin(), own.end());
  }
  const auto holds = [&](const Line& line) {
    const auto is_off = [&](ShapeView shape) { return asymmetry(shape, line) > most_asymmetry; };
    return std::ranges::count_if(sample, is_off) <= std::ssize(sample) / 50;  // A damaged frame or two do not count.
  };
  Domain kept;
  if (shapes.axis && holds(*shapes.axis)) kept.axis = shapes.axis;
  std::ranges::copy_if(shapes.mirrors, std::back_inserter(kept.mirrors), holds);
  for (const Line& wall : shapes.walls) {
    const Line open = facing(wall, points);
    const Reach reach = reach_of(points, open);
    if (reach.right <= most_depth * reach.left + shapes.pixel_size.value_or(0.0)) kept.walls.push_back(open);
  }
  return kept;
}

void Symmetriser::operator()(Shape& shape, const Domain& constraints) {
  for (const Line& wall : constraints.walls) onto_wall(shape, wall);
  if (constraints.axis) about_axis(shape, *constraints.axis);
  for (const Line& mirror : constraints.mirrors) about_mirror(shape, mirror);
}

/// Points of the two sides correspond if they are the same part of the way from one tip to the other.
void Symmetriser::add_mean_side(OutlineView contour, const Line& axis) {
  const std::array<Index, 2> whole{0, std::ssize(contour)};
  const Line own_axis{centroid(ShapeView{contour.data(), whole}), axis.direction};
  auto [start, end] = tips_of(contour, own_axis);
  if (start.edge == end.edge) return;
  if (own_axis.height(contour[start.edge]) > 0.0) std::swap(start, end);  // So that the side runs to the left.
  const double length = side_between(contour, start, end, side_);
  const double other_length = side_between(contour, end, start, other_side_);
  std::ranges::reverse(other_side_);

  half_.points.push_back(axis.foot(start.point));
  double walked = 0.0;
  double other_walked = 0.0;  // Up to other_side_[j].
  std::size_t j = 0;
  for (std::size_t i = 1; i + 1 < side_.size(); ++i) {
    const double step = (side_[i] - side_[i - 1]).norm();
    walked += step;
    // A point that all but lies on a tip is that tip.
    if (std::min(walked, length - walked) < least_radius * length) continue;
    const double goal = walked / length * other_length;
    double other_step = (other_side_[j + 1] - other_side_[j]).norm();
    while (other_walked + other_step < goal && j + 2 < other_side_.size()) {
      other_walked += other_step;
      ++j;
      other_step = (other_side_[j + 1] - other_side_[j]).norm();
    }
    const double part = other_step > 0.0 ? (goal - other_walked) / other_step : 0.0;
    const Point twin = other_side_[j] + part * (other_side_[j + 1] - other_side_[j]);
    const double radius = std::max(cross(axis.direction, side_[i] - twin) / 2, least_radius * length);
    half_.points.emplace_back(axis.foot((side_[i] + twin) / 2) + radius * axis.normal());
  }
  half_.points.push_back(axis.foot(end.point));
  half_.end_body();
  untangler_.untangle(half_.body(half_.bodies() - 1), signed_area(contour) < 0.0);
}

void Symmetriser::about_axis(Shape& shape, const Line& axis) {
  half_.clear();
  for (Index c = 0; c < shape.bodies(); ++c) {
    if (is_section_of_ring(shape, shape.body(c), axis)) {
      half_.add_body(shape.body(c));  // The right one is cut off below.
    } else {
      add_mean_side(shape.body(c), axis);
    }
  }
  about_mirror(half_, axis);
  if (half_.bodies() > 0) shape = half_;
}

void Symmetriser::about_mirror(Shape& shape, const Line& mirror) {
  const Shape& whole = cutter_.unfold(shape, mirror);
  if (whole.bodies() > 0) shape = whole;
}

void Symmetriser::onto_wall(Shape& shape, const Line& wall) {
  const Reach reach = reach_of(shape.points, wall);
  if (reach.right == 0.0) return;
  if (reach.right > deepest * (reach.left + reach.right)) {
    for (Point& point : shape.points) point += reach.right * wall.normal();
  }
  const double tolerance = ripple * bounds(shape.points).size().maxCoeff();
  half_ = shape;
  for (Index c = 0; c < shape.bodies(); ++c) {
    const OutlineView contour = shape.body(c);
    const Index n = std::ssize(contour);
    for (Index i = 0; i < n; ++i) {
      const bool is_low = wall.height(contour[i]) < tolerance;
      const Point tangent = contour[(i + 1) % n] - contour[(i + n - 1) % n];
      const bool faces_wall = tangent.dot(wall.direction) * flat_slope > std::abs(tangent.dot(wall.normal()));
      if (is_low && faces_wall) half_.body(c)[i] = wall.foot(contour[i]);
    }
  }
  const Shape& clipped = cutter_.clip(half_, wall);
  if (clipped.bodies() > 0) shape = clipped;
}

}  // namespace shrom::geometry
