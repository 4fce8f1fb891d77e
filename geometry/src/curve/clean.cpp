#include <shrom/core/error.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/nesting.hpp>

#include <algorithm>
#include <numeric>

namespace shrom::geometry {
namespace {

bool further_left(const Point& a, const Point& b) { return a.x() < b.x() || (a.x() == b.x() && a.y() < b.y()); }

/// Whether b adds nothing to the path a, b, c: it lies on the way from a to c.
bool on_the_way(const Point& a, const Point& b, const Point& c) {
  constexpr double straight = 1e-7;  // The tangent of a turn that is no more than rounding in single precision.
  const double along = (b - a).dot(c - b);
  return along > 0.0 && std::abs(cross(b - a, c - b)) <= straight * along;
}

/// Appends the outline's corners as a body, anticlockwise from the leftmost.
void add_corners(OutlineView outline, bool anticlockwise, Shape& out) {
  const Index n = std::ssize(outline);
  const Index first = std::ssize(out.points);
  Index i = std::min_element(outline.begin(), outline.end(), further_left) - outline.begin();
  for (Index visited = 0; visited <= n; ++visited) {  // The first point comes again, to test the last one.
    const Point& point = outline[i];
    i += anticlockwise ? 1 : n - 1;
    if (i >= n) i -= n;
    const Index kept = std::ssize(out.points) - first;
    if (kept > 0 && point == out.points.back()) continue;
    if (kept > 1 && on_the_way(out.points.end()[-2], out.points.back(), point)) out.points.pop_back();
    out.points.push_back(point);
  }
  out.points.pop_back();
  out.end_body();
}

}  // namespace

bool encloses_area(OutlineView outline) {
  // Of the squared diagonal of the outline's box. Rounding gives points on one line an area that is not quite zero.
  constexpr double least_area = 1e-9;
  if (outline.size() < 3) return false;
  return std::abs(signed_area(outline)) > least_area * bounds(outline).size().squaredNorm();
}

bool has_body(ShapeView shape) {
  for (Index b = 0; b < shape.bodies(); ++b) {
    if (encloses_area(shape.body(b))) return true;
  }
  return false;
}

void check_limits(ShapeView shape) {
  constexpr double largest_coordinate = 1e90;  // Cubes of coordinates, as in a centroid, must stay finite.
  const OutlineView all = shape.all_points();
  require(std::ssize(all) <= max_points, "it has ", all.size(), " points, and the limit is ", max_points);
  require(shape.bodies() <= max_bodies, "it has ", shape.bodies(), " contours, and the limit is ", max_bodies);
  for (const Point& point : all) {
    // The comparisons are false for NaN too.
    if (std::abs(point.x()) < largest_coordinate && std::abs(point.y()) < largest_coordinate) continue;
    refuse("point ", &point - all.data(), " is (", point.x(), ", ", point.y(), "); coordinates must be finite");
  }
}

const Shape& Cleaner::operator()(ShapeView shape, Holes holes) {
  check_limits(shape);
  const OutlineView all = shape.all_points();
  corners_.clear();
  for (Index b = 0; b < shape.bodies(); ++b) {
    if (encloses_area(shape.body(b))) add_corners(shape.body(b), signed_area(shape.body(b)) > 0.0, corners_);
  }
  const Index count = corners_.bodies();
  require(count > 0, "an outline needs at least 3 points that enclose an area, and its ", all.size(),
          all.size() < 3 ? " are too few" : " enclose none");
  if (count == 1) return corners_;

  sort_without_copies();
  const Nesting& nesting = nesting_of(sorted_);
  corners_.clear();
  for (Index c = 0; c < sorted_.bodies(); ++c) {
    if (holes == Holes::fill && nesting.parent(c) != Nesting::no_parent) continue;
    corners_.add_body(sorted_.body(c));
    if (nesting.is_hole(c)) std::ranges::reverse(corners_.body(corners_.bodies() - 1).subspan(1));
  }
  return corners_;
}

void Cleaner::sort_without_copies() {
  order_.resize(corners_.bodies());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, [&](Index a, Index b) {
    return std::ranges::lexicographical_compare(corners_.body(a), corners_.body(b), further_left);
  });
  sorted_.clear();
  for (const Index c : order_) {
    const bool is_copy =
        sorted_.bodies() > 0 && std::ranges::equal(corners_.body(c), sorted_.body(sorted_.bodies() - 1));
    if (!is_copy) sorted_.add_body(corners_.body(c));
  }
}

}  // namespace shrom::geometry
