#pragma once

#include <shrom/core/option.hpp>
#include <shrom/geometry/outline.hpp>

#include <optional>
#include <string>

namespace shrom::geometry {

/// A straight line, in the shapes' coordinates.
struct Line {
  Point origin;
  Point direction;  ///< Of unit length.

  /// How far a point lies to the left of it, with y up.
  [[nodiscard]] double height(const Point& point) const { return cross(direction, point - origin); }
  [[nodiscard]] double along(const Point& point) const { return direction.dot(point - origin); }
  [[nodiscard]] Point normal() const { return {-direction.y(), direction.x()}; }
  /// The nearest point on the line.
  [[nodiscard]] Point foot(const Point& point) const { return origin + along(point) * direction; }
  [[nodiscard]] Point reflect(const Point& point) const { return point - 2 * height(point) * normal(); }
  [[nodiscard]] Line reversed() const { return {origin, Point::Zero() - direction}; }
  [[nodiscard]] bool operator==(const Line&) const = default;
};

/// The line that axisymmetric shapes turn about.
using Axis = Line;

/// The space that shapes live in.
struct Domain {
  std::optional<Axis> axis;
  std::vector<Line> mirrors;  ///< About which every shape is symmetric.
  std::vector<Line> walls;    ///< That bodies may touch, and never cross.
  std::string length_unit;    ///< A name such as "mm", or empty.
  std::string time_unit;

  [[nodiscard]] bool has_lines() const { return axis || !mirrors.empty() || !walls.empty(); }
  /// Takes over whatever the other says, and keeps the rest.
  void take_over(const Domain& other);
  /// Forgets the axis, the mirrors or the walls, where the other does not have the same.
  void keep_shared_lines(const Domain& other);
};

/// Its members as options by name, bound to `domain`.
[[nodiscard]] std::vector<Option> options_of(Domain& domain);

/// Reads "y=0" or "x=1.5", or any line as a point and a direction: "X:Y:DX:DY". Throws InputError.
[[nodiscard]] Line parse_line(std::string_view words);
/// The same for any number of lines, between ampersands.
[[nodiscard]] std::vector<Line> parse_lines(std::string_view words);
/// What parse_lines reads.
[[nodiscard]] std::string spell_lines(std::span<const Line> lines);

/// How far points reach to each side of a line. Neither is negative.
struct Reach {
  double left = 0.0;
  double right = 0.0;
};

[[nodiscard]] Reach reach_of(OutlineView points, const Line& line);
/// The line or its reverse, whichever has the points reach further to its left.
[[nodiscard]] Line facing(const Line& line, OutlineView points);
/// Whether the points keep to one side, as those of a solver's half domain do. Ghost cells may reach a little way over.
[[nodiscard]] bool is_one_sided(OutlineView points, const Line& line);

}  // namespace shrom::geometry
