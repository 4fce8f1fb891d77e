#include <shrom/geometry/walls.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace shrom::geometry {
namespace {

/// An edge faces a wall if it runs within 45 degrees of the wall's direction.
bool is_wetted(const Point& from, const Point& to, const Line& wall, double tolerance) {
  const Point step = to - from;
  return std::max(wall.height(from), wall.height(to)) <= tolerance &&
         step.dot(wall.direction) >= std::abs(cross(wall.direction, step));
}

/// The height of a point above a cut. One that is on the cut but for rounding has none.
double height_above_cut(const Point& point, const Line& line, double margin) {
  constexpr double rounding = 1e-12;
  const double height = line.height(point) - margin;
  return std::abs(height) <= rounding * point.cwiseAbs().sum() ? 0.0 : height;
}

/// Appends the stretches of a contour that lie above the cut. The point `start` lies below it, or on it.
void cut_into_arcs(OutlineView contour, Index start, const Line& line, double margin, Shape& arcs) {
  const Index n = std::ssize(contour);
  for (Index k = 0; k < n; ++k) {
    const Point& from = contour[(start + k) % n];
    const Point& to = contour[(start + k + 1) % n];
    const double from_height = height_above_cut(from, line, margin);
    const double to_height = height_above_cut(to, line, margin);
    const bool rises = from_height <= 0.0 && to_height > 0.0;
    const bool sinks = from_height > 0.0 && to_height <= 0.0;
    if (rises || sinks) {
      const Point crossing = from + from_height / (from_height - to_height) * (to - from);
      if (rises) arcs.points.push_back(line.foot(crossing));
      if (margin > 0.0) arcs.points.push_back(crossing);
      if (sinks) arcs.points.push_back(line.foot(crossing));
    }
    if (sinks) arcs.end_body();
    if (to_height > 0.0) arcs.points.push_back(to);
  }
}

/// Appends the points' mirror images in reverse, so that the inside stays to the same hand.
void append_image(Index begin, Index end, const Line& mirror, std::vector<Point>& points) {
  for (Index i = end - 1; i >= begin; --i) points.push_back(mirror.reflect(points[i]));
}

}  // namespace

void Cutter::cut(ShapeView shape, const Line& line, double margin) {
  result_.clear();
  arcs_.clear();
  const auto is_cut_off = [&](const Point& point) { return height_above_cut(point, line, margin) <= 0.0; };
  for (Index b = 0; b < shape.bodies(); ++b) {
    const OutlineView contour = shape.body(b);
    const auto below = std::ranges::find_if(contour, is_cut_off);
    if (below == contour.end()) {
      result_.add_body(contour, shape.contact_of(b));
    } else {
      cut_into_arcs(contour, below - contour.begin(), line, margin, arcs_);
    }
  }
}

const Shape& Cutter::clip(ShapeView oriented, const Line& wall, double margin) {
  cut(oriented, wall, margin);

  // Along the wall, ends and starts of arcs take turns. So the k-th end leads on to the k-th start.
  const Index count = arcs_.bodies();
  by_end_.resize(count);
  std::iota(by_end_.begin(), by_end_.end(), 0);
  by_start_ = by_end_;
  std::ranges::sort(by_end_, {}, [&](Index arc) { return wall.along(arcs_.body(arc).back()); });
  std::ranges::sort(by_start_, {}, [&](Index arc) { return wall.along(arcs_.body(arc).front()); });
  next_.resize(count);
  for (Index k = 0; k < count; ++k) next_[by_end_[k]] = by_start_[k];

  constexpr Index used = -1;
  for (const Index first : by_end_) {
    if (next_[first] == used) continue;
    for (Index arc = first; next_[arc] != used; arc = std::exchange(next_[arc], used))
      append_points(arcs_.body(arc), {}, result_.points, result_.contact);
    result_.end_body();
  }
  return result_;
}

const Shape& Cutter::unfold(ShapeView shape, const Line& mirror, double margin) {
  cut({shape.points, shape.offsets}, mirror, margin);
  const Index free_contours = result_.bodies();
  for (Index arc = 0; arc < arcs_.bodies(); ++arc) {
    const Index begin = std::ssize(result_.points);
    append_points(arcs_.body(arc), {}, result_.points, result_.contact);
    append_image(begin + 1, std::ssize(result_.points) - 1, mirror, result_.points);  // The ends are their own images.
    result_.end_body();
  }
  for (Index c = 0; c < free_contours; ++c) {
    append_image(result_.offsets[c], result_.offsets[c + 1], mirror, result_.points);
    result_.end_body();
  }
  return result_;
}

Shape clip(ShapeView oriented, const Line& wall) { return Cutter().clip({oriented.points, oriented.offsets}, wall); }

Wetting wetting(ShapeView oriented, const Line& wall, double tolerance) {
  Wetting wet;
  for (Index b = 0; b < oriented.bodies(); ++b) {
    const OutlineView contour = oriented.body(b);
    for (Index i = 0, before = std::ssize(contour) - 1; i < std::ssize(contour); before = i++) {
      if (!is_wetted(contour[before], contour[i], wall, tolerance)) continue;
      const double length = (contour[i] - contour[before]).norm();
      wet.length += length;
      wet.height += length * wall.height((contour[before] + contour[i]) / 2);
    }
  }
  if (wet.length > 0.0) wet.height /= wet.length;
  return wet;
}

Shape extend_through(ShapeView oriented, const Line& wall, double tolerance, double depth) {
  Shape extended;
  for (Index b = 0; b < oriented.bodies(); ++b) {
    const OutlineView contour = oriented.body(b);
    const Index n = std::ssize(contour);
    for (Index i = 0; i < n; ++i) {
      const Point& point = contour[i];
      const bool arrives_wet = is_wetted(contour[(i + n - 1) % n], point, wall, tolerance);
      const bool leaves_wet = is_wetted(point, contour[(i + 1) % n], wall, tolerance);
      if (!arrives_wet) extended.points.push_back(point);
      if (arrives_wet != leaves_wet) extended.points.emplace_back(point - depth * wall.normal());
      if (arrives_wet && !leaves_wet) extended.points.push_back(point);
    }
    extended.end_body();
  }
  return extended;
}

}  // namespace shrom::geometry
