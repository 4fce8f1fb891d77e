// From a section through a body of revolution to the half of it that is turned. Points here are (place along the axis,
// height above it).

#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/walls.hpp>

#include "shapes/output/exports.hpp"

#include <limits>
#include <numbers>

namespace shrom::io {
namespace {

using geometry::Box;
using geometry::Outline;
using geometry::OutlineView;
using geometry::Point;
using geometry::Shape;
using geometry::ShapeView;

/// The least distance between points, as a share of the largest coordinate. An STL file has single precision, and the
/// vertices round a circle lie a tenth of its radius apart, so this leaves three steps of that precision between them.
constexpr double stl_resolution = 32 * std::numeric_limits<float>::epsilon();

/// An outline or a hole, anticlockwise.
struct AxialContour {
  Outline points;
  Box box;
  bool is_hole = false;

  [[nodiscard]] bool is_above() const { return box.low.y() >= 0.0; }
  [[nodiscard]] bool is_below() const { return box.high.y() <= 0.0; }
};

/// Points within `resolution` of the axis are put on it.
std::vector<AxialContour> contours_along(ShapeView shape, const geometry::Axis& axis, double resolution) {
  const geometry::Nesting& nesting = geometry::nesting_of(shape);
  std::vector<AxialContour> contours;
  for (Index c = 0; c < shape.bodies(); ++c) {
    Outline points;
    for (const Point& point : shape.body(c)) {
      const double height = axis.height(point);
      points.emplace_back(axis.direction.dot(point - axis.origin), std::abs(height) < resolution ? 0.0 : height);
    }
    if (!geometry::encloses_area(points)) continue;
    if (geometry::signed_area(points) < 0.0) std::ranges::reverse(points);
    contours.push_back({points, geometry::bounds(points), nesting.is_hole(c)});
  }
  return contours;
}

/// The contour among `others` that makes a ring with this one: its mirror image overlaps it, and fits it best.
std::vector<AxialContour>::iterator ring_partner(const AxialContour& contour, std::vector<AxialContour>& others) {
  const Box image{{contour.box.low.x(), -contour.box.high.y()}, {contour.box.high.x(), -contour.box.low.y()}};
  const auto misfit = [&](const AxialContour& other) {
    const bool is_opposite = contour.is_above() ? other.is_below() : other.is_above();
    if (!is_opposite || other.is_hole != contour.is_hole || other.box.squared_distance(image) > 0.0) return HUGE_VAL;
    return (other.box.low - image.low).norm() + (other.box.high - image.high).norm();
  };
  const auto best = std::ranges::min_element(others, {}, misfit);
  return best != others.end() && misfit(*best) < HUGE_VAL ? best : others.end();
}

/// The part of a section above the axis.
Shape upper_half(ShapeView section) { return geometry::clip(section, {{0.0, 0.0}, {1.0, 0.0}}); }

/// The part below, mirrored to lie above.
Shape lower_half(Shape section) {
  for (Point& point : section.points) point.y() = -point.y();
  for (Index c = 0; c < section.bodies(); ++c) std::ranges::reverse(section.body(c));
  return upper_half(section);
}

/// By Pappus's theorem: the area times the path of its centroid.
double turned_volume(ShapeView half) {
  const geometry::AreaMoments moments = geometry::area_moments(half);
  return moments.area * 2 * std::numbers::pi * moments.centre.y();
}

/// The half without the points that an STL file could not tell from the one before, or from the axis.
Shape resolved(Shape half, double resolution) {
  Shape kept;
  for (Index c = 0; c < half.bodies(); ++c) {
    Outline contour;
    for (Point point : half.body(c)) {
      if (point.y() < resolution) point.y() = 0.0;
      if (contour.empty() || (point - contour.back()).norm() >= resolution) contour.push_back(point);
    }
    while (contour.size() > 1 && (contour.back() - contour.front()).norm() < resolution) contour.pop_back();
    if (geometry::encloses_area(contour)) kept.add_body(contour);
  }
  return kept;
}

/// The fuller half of a section, with its radii scaled to the volume that both halves give, each making half a turn.
Shape balanced_half(const Shape& section, double resolution) {
  const Shape upper = upper_half(section);
  const Shape lower = lower_half(section);
  const double upper_volume = turned_volume(upper);
  const double lower_volume = turned_volume(lower);
  const bool is_one_half = upper.bodies() == 0 || lower.bodies() == 0;
  const double volume = (upper_volume + lower_volume) / (is_one_half ? 1 : 2);

  Shape half = resolved(upper_volume >= lower_volume ? upper : lower, resolution);
  const double unscaled_volume = turned_volume(half);
  if (unscaled_volume <= 0.0) return {};
  const double scale = std::sqrt(volume / unscaled_volume);
  for (Point& point : half.points) point.y() *= scale;
  return half;
}

/// Moves the axis to pass through the section's centroid, as it does for the volumes of measure().
void centre_axis_on(Shape& section, geometry::Axis& axis, double resolution) {
  const double height = geometry::area_moments(section).centre.y();
  if (std::abs(height) < resolution) return;
  for (Point& point : section.points) point.y() -= height;
  axis.origin += height * axis.normal();
}

}  // namespace

std::vector<TurnedProfile> profiles_of(ShapeView shape, const geometry::Axis& axis) {
  if (shape.all_points().empty()) return {};
  const Box box = geometry::bounds(shape.all_points());
  const double resolution = stl_resolution * box.low.cwiseAbs().cwiseMax(box.high.cwiseAbs()).maxCoeff();
  std::vector<AxialContour> left = contours_along(shape, axis, resolution);
  const bool is_half_section =
      std::ranges::all_of(left, &AxialContour::is_above) || std::ranges::all_of(left, &AxialContour::is_below);

  std::vector<TurnedProfile> profiles;
  while (!left.empty()) {
    const AxialContour contour = std::move(left.back());
    left.pop_back();
    Shape section(OutlineView(contour.points));
    geometry::Axis own_axis = axis;
    const bool may_be_ring = contour.is_above() || contour.is_below();
    const auto partner = may_be_ring ? ring_partner(contour, left) : left.end();
    if (partner != left.end()) {
      section.add_body(partner->points);
      left.erase(partner);
    } else if (!is_half_section) {
      centre_axis_on(section, own_axis, resolution);  // A ring would show on both sides, so this is a drop.
    }
    profiles.push_back({balanced_half(section, resolution), own_axis, contour.is_hole});
  }
  return profiles;
}

}  // namespace shrom::io
