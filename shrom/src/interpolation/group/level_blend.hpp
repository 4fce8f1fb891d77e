#pragma once

#include <shrom/geometry/distance_field.hpp>

#include "interpolation/group/timing.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// Weighted sums of shapes that lie on one another, through their signed distances on a grid. A sum changes its
/// topology without a jump, keeps holes, and is as symmetric as its terms.
class LevelBlend {
 public:
  LevelBlend() = default;
  /// The shapes have their inside to the left of each edge. The two from `first` on are those to go between.
  LevelBlend(std::vector<geometry::Shape> shapes, Index first, const geometry::Grid& grid);

  /// Each shape's distance from some points, one row a shape, in the shapes' units.
  [[nodiscard]] Matrix distances_at(geometry::OutlineView points) const;

  [[nodiscard]] MatrixF field(const KeyRow& weights) const;

  /// The field of another shape, made symmetric about each axis of the grid about which the two ends are.
  [[nodiscard]] MatrixF field_of(geometry::ShapeView oriented) const;

  /// The outline of a field that lies `fraction` of the way between the two ends.
  [[nodiscard]] geometry::Shape outline(const MatrixF& field, double fraction) const;

 private:
  [[nodiscard]] std::optional<geometry::Shape> drifted(const MatrixF& field, Index from) const;
  [[nodiscard]] float level_for(const MatrixF& field) const;

  std::vector<geometry::Shape> shapes_;
  Index first_ = 0;
  geometry::Grid grid_;
  std::vector<MatrixF> fields_;
  Index least_inside_ = 0;           // Nodes.
  std::array<bool, 2> symmetric_{};  // In x, and in y.
};

/// A grid over the box that resolves both shapes. `pixel` is 0 for exact data.
[[nodiscard]] geometry::Grid blend_grid(geometry::ShapeView start, geometry::ShapeView end, const geometry::Box& box,
                                        double pixel);

}  // namespace shrom
#pragma GCC visibility pop
