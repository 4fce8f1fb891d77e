#pragma once

#include <shrom/core/matrix.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace shrom::geometry {

using Point = Eigen::Matrix<double, 1, 2, Eigen::RowMajor | Eigen::DontAlign>;

/// A closed polygon: the last point joins the first. Views borrow; vectors own, and can be refilled without
/// allocating.
using Outline = std::vector<Point>;
using OutlineView = std::span<const Point>;

/// The most points in one shape, and the most bodies.
inline constexpr Index max_points = 10'000'000;
inline constexpr Index max_bodies = 10'000;

/// The z component of a x b: positive when b lies to the left of a.
[[nodiscard]] inline double cross(const Point& a, const Point& b) { return a.x() * b.y() - a.y() * b.x(); }

/// A rectangle along the axes. It starts empty, with `low` above `high`.
struct Box {
  Point low = Point::Constant(HUGE_VAL);    ///< The least x and y.
  Point high = Point::Constant(-HUGE_VAL);  ///< The greatest x and y.

  [[nodiscard]] Point size() const { return high - low; }
  /// The smallest box about both.
  [[nodiscard]] Box with(const Box& other) const { return {low.cwiseMin(other.low), high.cwiseMax(other.high)}; }
  [[nodiscard]] bool holds(const Box& other) const {
    return (low.array() <= other.low.array() && high.array() >= other.high.array()).all();
  }
  [[nodiscard]] double squared_distance(const Box& other) const {
    return (low - other.high).cwiseMax(other.low - high).cwiseMax(0.0).squaredNorm();
  }
};

/// Whether a hole is a contour of its own, or is filled with whatever lies in it.
enum class Holes : std::uint8_t { fill, keep };

/// One frame, borrowed: any number of closed contours. One that lies inside another is a hole in it, and counts among
/// bodies() here.
struct ShapeView {
  const Point* points = nullptr;   ///< Of all contours, one after another.
  std::span<const Index> offsets;  ///< Body b is points[offsets[b]] up to points[offsets[b + 1]].
  /// Null, or for each point whether the edge that leaves it lies on the apparatus: a nozzle, a floor.
  const std::uint8_t* contact = nullptr;

  [[nodiscard]] Index bodies() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] OutlineView body(Index b) const { return {points + offsets[b], points + offsets[b + 1]}; }
  [[nodiscard]] OutlineView all_points() const { return {points + offsets.front(), points + offsets.back()}; }
  /// The flags of one body's edges. Empty if the shape has none.
  [[nodiscard]] std::span<const std::uint8_t> contact_of(Index b) const {
    if (contact == nullptr) return {};
    return {contact + offsets[b], contact + offsets[b + 1]};
  }
};

/// Appends a body and its flags to the points and flags of others. `contact` stays empty until an edge has a flag.
void append_points(OutlineView body, std::span<const std::uint8_t> flags, std::vector<Point>& points,
                   std::vector<std::uint8_t>& contact);

/// One frame, owned.
struct Shape {
  std::vector<Point> points;          ///< Of all contours, one after another.
  std::vector<Index> offsets{0};      ///< Where each contour begins in `points`, and where the last ends.
  std::vector<std::uint8_t> contact;  ///< Empty, or as in ShapeView.

  Shape() = default;
  explicit Shape(OutlineView body) { add_body(body); }
  explicit Shape(ShapeView shape) { add_bodies(shape); }

  operator ShapeView() const {
    return {points.data(), offsets, contact.size() == points.size() ? contact.data() : nullptr};
  }
  [[nodiscard]] Index bodies() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] OutlineView body(Index b) const { return ShapeView(*this).body(b); }
  [[nodiscard]] std::span<Point> body(Index b) { return {points.data() + offsets[b], points.data() + offsets[b + 1]}; }

  /// Makes a body of the points pushed since the last one.
  void end_body() { offsets.push_back(std::ssize(points)); }
  void add_body(OutlineView body, std::span<const std::uint8_t> flags = {}) {
    append_points(body, flags, points, contact);
    end_body();
  }
  void add_bodies(ShapeView shape) {
    for (Index b = 0; b < shape.bodies(); ++b) add_body(shape.body(b), shape.contact_of(b));
  }
  /// Empties the shape, and keeps its memory.
  void clear() {
    points.clear();
    contact.clear();
    offsets.resize(1);
  }
};

/// Positive when the outline runs anticlockwise, with y up.
[[nodiscard]] double signed_area(OutlineView outline);
[[nodiscard]] double perimeter(OutlineView outline);
[[nodiscard]] Box bounds(OutlineView points);
/// Whether the point lies inside, by the even-odd rule.
[[nodiscard]] bool contains(OutlineView outline, const Point& point);

/// The area of the bodies without their holes, whichever way each contour runs.
[[nodiscard]] double area(ShapeView shape);
[[nodiscard]] double perimeter(ShapeView shape);
/// The centre of that area; the mean of the points if there is none.
[[nodiscard]] Point centroid(ShapeView shape);

/// Appends to `out` the `count` points that divide the outline into equal arcs, from its first point on.
void resample(OutlineView outline, Index count, Outline& out);

}  // namespace shrom::geometry
