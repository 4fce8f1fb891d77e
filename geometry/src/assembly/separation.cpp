#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/pose.hpp>
#include <shrom/geometry/separation.hpp>

#include <algorithm>
#include <numeric>

namespace shrom::geometry {

void Separator::operator()(Shape& shape) {
  if (shape.bodies() < 2) return;
  areas_.clear();
  for (Index c = 0; c < shape.bodies(); ++c) areas_.push_back(signed_area(shape.body(c)));
  order_.resize(shape.bodies());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {}, [&](Index c) { return std::pair(-std::abs(areas_[c]), c); });

  // From the largest down, so that no contour can lie around one that is settled.
  settled_.clear();
  for (const Index contour : order_) {
    const bool is_hole = areas_[contour] < 0.0;
    const std::optional<Index> in_the_way = obstacle(shape, contour, is_hole);
    if (in_the_way && !make_room(shape, contour, is_hole, *in_the_way)) continue;
    settled_.emplace_back(contour, bounds(shape.body(contour)));
  }
  if (std::ssize(settled_) == shape.bodies()) return;
  std::ranges::sort(settled_, {}, &std::pair<Index, Box>::first);
  kept_.clear();
  for (const auto& [contour, box] : settled_) kept_.add_body(shape.body(contour));
  shape = kept_;
}

std::optional<Index> Separator::obstacle(const Shape& shape, Index contour, bool is_hole) const {
  const OutlineView outline = shape.body(contour);
  const Box box = bounds(outline);
  Index innermost = contour;
  for (const auto& [other, other_box] : settled_) {
    if (other_box.squared_distance(box) > 0.0) continue;
    if (cross_each_other(shape.body(other), outline)) return other;
    if (contains(shape.body(other), outline[0])) innermost = other;
  }
  const bool is_in_a_body = innermost != contour && areas_[innermost] > 0.0;
  if (is_in_a_body == is_hole) return std::nullopt;  // A hole belongs in a body, and a body outside all others.
  return innermost;
}

bool Separator::make_room(Shape& shape, Index contour, bool is_hole, Index obstacle_contour) {
  const auto centre_of = [&](Index c) {
    return centroid(ShapeView{shape.points.data(), std::span(shape.offsets).subspan(c, 2)});
  };
  const Point centre = centre_of(contour);
  const Point apart = centre - centre_of(obstacle_contour);
  const Point direction = apart.norm() > 0.0 ? Point(apart.normalized()) : Point(1, 0);
  const Point push = std::sqrt(std::abs(areas_[obstacle_contour])) * direction;
  const std::span<Point> outline = shape.body(contour);
  original_.assign(outline.begin(), outline.end());
  const auto is_free_at = [&](double amount) {
    std::ranges::copy(original_, outline.begin());
    if (is_hole) {
      transform(outline, centre, 1 / (1 + amount), 0.0, centre);
    } else {
      transform(outline, centre, 1.0, 0.0, centre + amount * push);
    }
    return !obstacle(shape, contour, is_hole);
  };

  const double most_amount = is_hole ? most_shrinking : most_push;
  double too_little = 0.0;
  double enough = first_amount;
  while (!is_free_at(enough)) {
    if (enough >= most_amount) return false;
    too_little = enough;
    enough *= 2;
  }
  for (int round = 0; round < halvings; ++round) {
    const double middle = (too_little + enough) / 2;
    if (is_free_at(middle)) {
      enough = middle;
    } else {
      too_little = middle;
    }
  }
  return is_free_at(enough);  // This also leaves the contour at that amount.
}

}  // namespace shrom::geometry
