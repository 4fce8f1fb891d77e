// A contact angle is read from a circle that is fitted to the free surface beside the wall, and continued down to it.

#include <shrom/geometry/morphometry.hpp>

#include <Eigen/LU>

#include <algorithm>
#include <numbers>

namespace shrom::geometry {
namespace {

/// One end of a contact, in coordinates in which the wall is y = 0, the body lies above it, and dry land to the right.
struct ContactLine {
  double x;
  double degrees;
};

/// The circle or line v = a + b u + c (u^2 + v^2), where u runs along a chord and v across it.
class Arc {
 public:
  /// By least squares. Two points give the line through them.
  explicit Arc(OutlineView points)
      : chord_{points.front(), (points.back() - points.front()).normalized()},
        scale_((points.back() - points.front()).norm()) {
    if (points.size() < 3) return;
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    Eigen::Vector3d right = Eigen::Vector3d::Zero();
    for (const Point& point : points) {
      const Point p = local(point);
      const Eigen::Vector3d terms(1, p.x(), p.squaredNorm());
      normal += terms * terms.transpose();
      right += terms * p.y();
    }
    abc_ = normal.inverse() * right;
  }

  /// Zero on the arc, and positive to its left.
  [[nodiscard]] double level(const Point& point) const {
    const Point p = local(point);
    return scale_ * (p.y() - abc_[0] - abc_[1] * p.x() - abc_[2] * p.squaredNorm());
  }
  [[nodiscard]] Point gradient(const Point& point) const {
    const Point p = local(point);
    return (1 - 2 * abc_[2] * p.y()) * chord_.normal() - (abc_[1] + 2 * abc_[2] * p.x()) * chord_.direction;
  }
  /// The second derivative of the level in any direction.
  [[nodiscard]] double bend() const { return -2 * abc_[2] / scale_; }

 private:
  [[nodiscard]] Point local(const Point& point) const {
    return Point(chord_.along(point), chord_.height(point)) / scale_;
  }

  Line chord_;
  double scale_;
  Eigen::Vector3d abc_ = Eigen::Vector3d::Zero();
};

double length_of(OutlineView curve) { return perimeter(curve) - (curve.back() - curve.front()).norm(); }

/// The start of an exact surface: a few points, up to any corner.
Outline exact_window(OutlineView surface) {
  constexpr std::size_t fewest = 4;       // One more than a circle needs.
  constexpr double least_part = 0.03;     // Of the surface. Over less, the rounding of coordinates shows.
  constexpr double corner_cosine = 0.85;  // A turn of 30 degrees.
  const double wanted = least_part * length_of(surface);
  Outline window{surface[0], surface[1]};
  for (std::size_t i = 2; i < surface.size() && (i < fewest || (window.back() - window[0]).norm() < wanted); ++i) {
    const double cosine =
        (surface[i] - surface[i - 1]).normalized().dot((surface[i - 1] - surface[i - 2]).normalized());
    if (cosine < corner_cosine) break;
    window.push_back(surface[i]);
  }
  return window;
}

/// The start of a traced surface: long enough to average out the noise, and clear of the blur in the corner.
Outline traced_window(OutlineView surface, double pixel) {
  constexpr double blur = 1.5;      // Pixels from the wall.
  constexpr double wedge_blur = 3;  // The same beneath an overhang, where the gap beside the wall is narrow.
  constexpr double enough = 50;     // Pixels of surface. A tenth of a pixel of noise then leaves a quarter of a degree.
  constexpr double least_part = 0.1;  // Of the surface, for a large image.
  const double length = length_of(surface);
  const double wanted = std::min(length / 2, std::max(enough * pixel, least_part * length));
  Outline window;
  double walked = 0.0;
  for (std::size_t i = 1; i < surface.size() && walked < wanted; ++i) {
    walked += (surface[i] - surface[i - 1]).norm();
    const bool overhangs = surface[i].x() > surface[0].x();
    if (surface[i].y() > (overhangs ? wedge_blur : blur) * pixel) window.push_back(surface[i]);
  }
  return window;
}

/// `surface` begins at the wall, and has the body to its left.
ContactLine contact_line(OutlineView surface, double pixel) {
  const Outline window = pixel > 0.0 ? traced_window(surface, pixel) : exact_window(surface);
  if (window.size() < 2 || window.front() == window.back()) return {surface[0].x(), NAN};
  const Arc arc(window);

  // Along the wall, the level is a parabola. Its root nearest to the traced contact is the true one, if it has any.
  Point foot(surface[0].x(), 0.0);
  const double level = arc.level(foot);
  const double slope = arc.gradient(foot).x();
  const double discriminant = slope * slope - 2 * arc.bend() * level;
  const double shift = -2 * level / (slope + std::copysign(std::sqrt(discriminant), slope));
  if (pixel > 0.0 && std::abs(shift) < (window.back() - window.front()).norm() / 2) foot.x() += shift;
  const Point inward = arc.gradient(foot);
  return {foot.x(), std::abs(std::atan2(-inward.x(), -inward.y())) * 180 / std::numbers::pi};
}

/// The contact whose ends are the points `first` and `last` of the outline.
Contact contact_between(OutlineView outline, Index first, Index last, const Line& wall, double pixel) {
  const Index n = std::ssize(outline);
  Outline surface;
  const Index steps = (first - last + n - 1) % n + 1;
  for (Index k = 0; k <= steps; ++k) {
    const Point& point = outline[(last + k) % n];
    const Point local(wall.along(point), wall.height(point));
    if (surface.empty() || local != surface.back()) surface.push_back(local);
  }
  if (surface.size() < 3) return {};
  const ContactLine ahead = contact_line(surface, pixel);
  std::ranges::reverse(surface);
  for (Point& point : surface) point.x() = -point.x();
  const ContactLine behind = contact_line(surface, pixel);

  const bool is_upright = std::abs(wall.direction.y()) > std::abs(wall.direction.x());
  const bool runs_right = wall.direction[is_upright ? 1 : 0] > 0.0;
  return {std::max(0.0, ahead.x + behind.x), runs_right ? behind.degrees : ahead.degrees,
          runs_right ? ahead.degrees : behind.degrees};
}

}  // namespace

Contact contact_with(OutlineView outline, const Line& wall, double pixel) {
  const double touch = pixel > 0.0 ? pixel : 1e-6 * bounds(outline).size().norm();  // As in tracking.
  Index first = -1;
  Index last = -1;
  for (Index i = 0; i < std::ssize(outline); ++i) {
    if (std::abs(wall.height(outline[i])) > touch) continue;
    if (first < 0 || wall.along(outline[i]) < wall.along(outline[first])) first = i;
    if (last < 0 || wall.along(outline[i]) > wall.along(outline[last])) last = i;
  }
  return first < 0 ? Contact() : contact_between(outline, first, last, wall, pixel);
}

Contact contact_along(OutlineView outline, std::span<const std::uint8_t> flags, double pixel) {
  const Index n = std::ssize(flags);
  Index first = 0;
  Index longest = 0;
  for (Index start = 0; start < n; ++start) {
    if (flags[start] == 0 || flags[(start + n - 1) % n] != 0) continue;
    Index count = 1;
    while (flags[(start + count) % n] != 0) ++count;
    if (count <= longest) continue;
    first = start;
    longest = count;
  }
  if (longest == 0) return {};
  // The wall is the line through the middle half, since the corners are rounded.
  const Point& from = outline[(first + longest / 4) % n];
  const Point& to = outline[(first + longest - longest / 4) % n];
  if (from == to) return {};
  return contact_between(outline, first, (first + longest) % n, {from, (to - from).normalized()}, pixel);
}

}  // namespace shrom::geometry
