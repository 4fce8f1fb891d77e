#pragma once

// A shape as a level set on a grid that stretches with it. A weighted sum of such rows is again a shape, whatever the
// number of bodies in each, and like parts of the shapes fall on like nodes. docs/prediction.md has the method.

#include <shrom/geometry/shapes.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// Shape <-> row. The row holds where the grid's columns stand along the main line, where the shape lies across that
/// line, how far it is from the wall, and then the signed distance at each node, positive inside.
struct FieldCodec {
  static constexpr Index columns = 96;
  static constexpr Index half_rows = 14;  ///< From the middle outwards. Ten of them span the shape's half width.
  static constexpr Index middle_entry = columns;
  static constexpr Index half_width_entry = columns + 1;
  static constexpr Index gap_entry = columns + 2;
  static constexpr Index first_node = columns + 3;

  geometry::Line main;           ///< The axis, or else the normal of the wall, or else x or y.
  bool revolved = false;         ///< Whether the amount of a shape is its volume about that line, rather than its area.
  geometry::Domain constraints;  ///< The symmetry and the walls that shapes keep to.

  [[nodiscard]] static FieldCodec fit(const geometry::Shapes& shapes, std::span<const Index> rows);

  /// Of axisymmetric shapes, only the upper half is kept.
  [[nodiscard]] Index rows() const { return constraints.axis ? half_rows : 2 * half_rows - 1; }
  [[nodiscard]] Index width() const { return first_node + rows() * columns; }

  /// Writes the row, and returns the shape's amount. That is 0, and the row is left alone, if it has no body.
  double encode(geometry::ShapeView shape, std::span<float> row) const;
  /// The shape of exactly that amount.
  [[nodiscard]] geometry::Shape decode(std::span<const float> row, double amount) const;
};

}  // namespace shrom
#pragma GCC visibility pop
