#include "interpolation/group/confinement.hpp"

#include <shrom/geometry/joins.hpp>
#include <shrom/geometry/walls.hpp>

#include <algorithm>

namespace shrom {

using geometry::Line;
using geometry::Point;
using geometry::Shape;

std::array<Line, 4> sides_of(const geometry::Box& box) {
  return {Line{box.low, {1, 0}}, Line{box.high, {0, 1}}, Line{box.high, {-1, 0}}, Line{box.low, {0, -1}}};
}

Confinement::Confinement(const geometry::Shapes& film, const Keyframes& keyframes) {
  constexpr double pixel_tolerance = 0.7;   // The next row of pixels is not on the wall.
  constexpr double exact_tolerance = 1e-4;  // Of the size. It covers coordinates that were printed to five digits.
  const geometry::Box box = geometry::bounds(keyframes.start().points).with(geometry::bounds(keyframes.end().points));
  size_ = box.size().maxCoeff();
  tolerance_ = film.pixel_size ? pixel_tolerance * *film.pixel_size : exact_tolerance * size_;

  for (Line wall : film.walls) {
    if (wall.height((box.low + box.high) / 2) < 0.0) wall.direction = -wall.direction;
    add_wall(wall, keyframes, tolerance_);
  }
  if (film.frame_bounds) {
    for (const Line& side : sides_of(*film.frame_bounds)) add_wall(side, keyframes, tolerance_);
  }
  add_contacts(keyframes.start(), keyframes);
  add_contacts(keyframes.end(), keyframes);
  for (const Line& side : sides_of(box)) add_flat_side(side, keyframes);
  held_ = wetted_.empty() && !keyframes.start().contact.empty() && !keyframes.end().contact.empty();
}

/// A line is a wall only if neither frame reaches further through it than `leeway`.
void Confinement::add_wall(Line wall, const Keyframes& keyframes, double leeway) {
  // Two estimates of one wall differ a little, in angle and in place.
  constexpr double parallel = 0.99;  // The cosine of eight degrees.
  constexpr double same_place = 3;   // Tolerances.
  const auto is_known = [&](const Line& other) {
    return other.direction.dot(wall.direction) > parallel &&
           std::abs(other.height(wall.origin)) < same_place * tolerance_;
  };
  const auto is_beyond = [&](const Point& point) { return wall.height(point) < -leeway; };
  if (std::ranges::any_of(walls_, is_known) || std::ranges::any_of(keyframes.start().points, is_beyond) ||
      std::ranges::any_of(keyframes.end().points, is_beyond)) {
    return;
  }
  walls_.push_back(wall);
  const auto is_wet = [&](const Shape& frame) { return wetting(frame, wall, tolerance_).length > 0.0; };
  if (is_wet(keyframes.start()) && is_wet(keyframes.end())) wetted_.push_back(wall);
}

/// Each run of edges in contact may be a wall, if it is straight.
void Confinement::add_contacts(const Shape& frame, const Keyframes& keyframes) {
  constexpr double shortest = 8;  // Tolerances. The ends of a shorter run give no direction.
  for (Index b = 0; b < frame.bodies() && !frame.contact.empty(); ++b) {
    const geometry::OutlineView outline = frame.body(b);
    const std::span<const std::uint8_t> contact = geometry::ShapeView(frame).contact_of(b);
    const Index n = std::ssize(outline);
    for (Index first = 0; first < n; ++first) {
      if (contact[first] == 0) continue;
      contact_edges_.push_back({outline[first], outline[(first + 1) % n]});
      if (contact[(first + n - 1) % n] != 0) continue;
      Index count = 1;
      while (contact[(first + count) % n] != 0) ++count;
      // The line through the middle half, since the corners are rounded.
      const Point& from = outline[(first + count / 4) % n];
      const Point& to = outline[(first + count - count / 4) % n];
      if ((to - from).norm() > shortest / 2 * tolerance_)
        add_wall({from, (to - from).normalized()}, keyframes, tolerance_);
    }
  }
}

/// A side of the bounding box is a wall if two successive keyframes lie flat on it.
void Confinement::add_flat_side(const Line& side, const Keyframes& keyframes) {
  const auto flat_part = [&](Index k) {
    if (k < 0 || k >= keyframes.size()) return geometry::Wetting();
    // A disc of this width comes within the tolerance of a line along 2 sqrt(width tolerance). Flat is twice that.
    const double width = std::abs(geometry::bounds(keyframes.shapes[k].points).size().dot(side.direction));
    const geometry::Wetting wet = wetting(keyframes.shapes[k], side, tolerance_);
    const bool is_flat = wet.length > 4 * std::sqrt(width * tolerance_) && std::abs(wet.height) <= tolerance_;
    return is_flat ? wet : geometry::Wetting();
  };
  for (const Index end : {keyframes.first, keyframes.first + 1}) {
    const geometry::Wetting wet = flat_part(end);
    if (wet.length == 0.0 || flat_part(end - 1).length + flat_part(end + 1).length == 0.0) continue;
    add_wall({side.origin + wet.height * side.normal(), side.direction}, keyframes, tolerance_);
  }
}

Shape Confinement::extend(Shape shape, double slack) const {
  for (const Line& wall : wetted_) shape = extend_through(shape, wall, tolerance_ + slack, size_);
  return shape;
}

Shape Confinement::confine(Shape shape) const {
  for (const Line& wall : walls_) {
    const auto is_beyond = [&](const Point& point) { return wall.height(point) < 0.0; };
    if (std::ranges::any_of(shape.points, is_beyond)) shape = clip(shape, wall);
  }
  return shape;
}

void Confinement::mark_contact(Shape& shape) const {
  shape.contact.clear();
  if (contact_edges_.empty()) return;
  const auto touches = [&](const Point& point) {
    return std::ranges::any_of(contact_edges_, [&](const std::array<Point, 2>& edge) {
      const double along = geometry::nearest_on_segment(point, edge[0], edge[1]);
      return (edge[0] + along * (edge[1] - edge[0]) - point).squaredNorm() <= tolerance_ * tolerance_;
    });
  };
  for (Index b = 0; b < shape.bodies(); ++b) {
    const geometry::OutlineView outline = shape.body(b);
    for (std::size_t i = 0; i < outline.size(); ++i) {
      shape.contact.push_back(touches((outline[i] + outline[(i + 1) % outline.size()]) / 2) ? 1 : 0);
    }
  }
}

Point Confinement::pivot(Point centre) const {
  for (const Line& wall : wetted_) centre -= wall.height(centre) * wall.normal();
  return centre;
}

}  // namespace shrom
