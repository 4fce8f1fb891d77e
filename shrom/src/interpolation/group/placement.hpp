#pragma once

// Shapes blend well where they lie on one another. So each keyframe is taken as a reference shape that has been
// stretched, turned and moved. Those placements are interpolated, and only what is left over is blended.

#include "interpolation/group/keyframes.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// Takes a point q of the reference to centre + q stretch R(angle).
struct Placement {
  using Linear = Eigen::Matrix<double, 2, 2, Eigen::RowMajor | Eigen::DontAlign>;

  geometry::Point centre = geometry::Point::Zero();
  Linear stretch = Linear::Identity();
  double angle = 0.0;

  [[nodiscard]] geometry::Shape to_world(geometry::Shape reference) const;
  [[nodiscard]] geometry::Shape to_reference(geometry::Shape world) const;
};

struct PlacementOptions {
  double pixel = 0.0;    ///< Of pixel data.
  bool on_wall = false;  ///< Whether the group lies on a straight wall in both frames.
  bool held = false;     ///< Whether it is held by apparatus of another form, which it must not leave.
};

/// One placement for each keyframe: of the ways to choose them, that which brings the interval's two frames closest.
/// If those have an axis of symmetry, it is an axis of the reference too.
[[nodiscard]] std::vector<Placement> place_keyframes(const Keyframes& keyframes, const PlacementOptions& options);

}  // namespace shrom
#pragma GCC visibility pop
