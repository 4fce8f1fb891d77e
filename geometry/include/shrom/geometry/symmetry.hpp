#pragma once

#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/shapes.hpp>
#include <shrom/geometry/walls.hpp>

namespace shrom::geometry {

/// One minus the IoU of a shape with its mirror image.
[[nodiscard]] double asymmetry(ShapeView shape, const Line& mirror);

/// Whether the contour keeps to one side of the axis, and one of the shape's lies across from it.
[[nodiscard]] bool is_section_of_ring(ShapeView shape, OutlineView contour, const Line& axis);

/// The lines of the shapes' domain that the listed ones truly keep to. A camera's drops may have an axis, and still
/// wobble about it. The walls get the shapes to their left.
[[nodiscard]] Domain constraints_of(const Shapes& shapes, std::span<const Index> rows);

/// Gives an estimated shape the symmetry and the walls that the true one has. Its inside is to the left of each edge.
/// Once it has seen shapes as large, it allocates nothing.
class Symmetriser {
 public:
  /// As a part of the length of a body's side. The two sides of a thread must not meet.
  static constexpr double least_radius = 1e-6;
  /// As a part of a shape's height. One that lies deeper in a wall was put there without regard to it, and is lifted
  /// out.
  static constexpr double deepest = 0.25;
  /// As a part of a shape's size: how far an estimated contact may hover above the wall.
  static constexpr double ripple = 0.01;
  /// An outline that slopes more against the wall is the free surface rising from it.
  static constexpr double flat_slope = 0.25;

  /// All three below, for the lines of constraints_of().
  void operator()(Shape& shape, const Domain& constraints);

  /// Averages the two sides of each body, and lays it on the axis. Of the two sections of a ring, the left is kept.
  void about_axis(Shape& shape, const Line& axis);
  /// Keeps what lies to the left of the mirror. The two sides may have other bodies, and so cannot be averaged.
  void about_mirror(Shape& shape, const Line& mirror);
  /// If the shape reaches through the wall, which has the open side to its left, makes it sit on the wall instead.
  void onto_wall(Shape& shape, const Line& wall);

 private:
  void add_mean_side(OutlineView contour, const Line& axis);

  Shape half_;
  Outline side_;
  Outline other_side_;
  Cutter cutter_;
  Untangler untangler_;
};

}  // namespace shrom::geometry
