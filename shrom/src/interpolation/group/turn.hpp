#pragma once

#include <shrom/geometry/outline.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// The angle of a shape between two frames, in a representation that removes rotation. A symmetric shape fits its
/// template at several angles, so the two angles may differ by a turn that never took place.
class Turn {
 public:
  Turn() = default;
  Turn(geometry::ShapeView start, double start_angle, geometry::ShapeView end, double end_angle);

  /// Halfway it may leap by a turn under which the shape looks the same.
  [[nodiscard]] double operator()(double fraction) const {
    return fraction < 0.5 ? start_angle_ + fraction * turn_ : end_angle_ - (1 - fraction) * turn_;
  }

 private:
  double start_angle_ = 0.0;
  double end_angle_ = 0.0;
  double turn_ = 0.0;
};

}  // namespace shrom
#pragma GCC visibility pop
