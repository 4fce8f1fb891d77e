#pragma once

// How much each keyframe counts at a moment of the interval. docs/interpolation.md, "Timing", has the equations.

#include "interpolation/group/keyframes.hpp"

#include <memory>

#pragma GCC visibility push(hidden)
namespace shrom {

/// One weight for each keyframe.
using KeyRow = Eigen::Matrix<double, 1, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign, 1, most_keyframes>;

struct MotionHypothesis;

/// Kriging in time, under several kinds of motion at once: aimless, smooth, oscillating, or smooth but for a
/// collision. Each kind counts as far as it explains the keyframes.
class Timing {
 public:
  /// Gives no weights.
  Timing() = default;
  /// For a quantity with one row of `values` a keyframe, and about `freedom` independent numbers in a row.
  Timing(const Keyframes& keyframes, const MatrixView& values, double freedom);

  /// The weights at a fraction of the interval. They sum to 1, and keep a steady motion steady.
  [[nodiscard]] KeyRow weights(double fraction) const;

  /// The root mean square error that the keyframes let one expect halfway, in the units of a row's norm.
  [[nodiscard]] double uncertainty() const { return uncertainty_; }

 private:
  double uncertainty_ = 0.0;
  std::vector<double> times_;
  Index first_ = 0;
  std::shared_ptr<const std::vector<MotionHypothesis>> hypotheses_;
  Row posteriors_;  // The probability of each.
};

/// The path of a point through its places in the keyframes, one a row. It does not overshoot where it is stopped or
/// thrown back.
class Trajectory {
 public:
  Trajectory() = default;
  Trajectory(const Keyframes& keyframes, Matrix places);

  [[nodiscard]] geometry::Point operator()(double fraction) const;

 private:
  Matrix places_;
  Timing timing_;
  geometry::Point braking_ = geometry::Point::Zero();  // The direction in which it loses speed.
  double furthest_ = HUGE_VAL;                         // That it can get in this direction.
};

}  // namespace shrom
#pragma GCC visibility pop
