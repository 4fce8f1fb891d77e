#pragma once

#include <shrom/core/spline.hpp>

#include "interpolation/group/confinement.hpp"
#include "interpolation/group/gauge.hpp"
#include "interpolation/group/level_blend.hpp"
#include "interpolation/group/placement.hpp"

#include <functional>

#pragma GCC visibility push(hidden)
namespace shrom {

/// What a model expects of a group at a fraction of the interval, in any place and size.
using Proposal = std::function<geometry::Shape(double fraction)>;

/// The way of one group of bodies from one frame to the next. docs/interpolation.md explains the method.
class GroupPath {
 public:
  /// `film` gives the walls, the view and the pixel. The proposal may be empty.
  GroupPath(const geometry::Shapes& film, const Keyframes& keyframes, const Gauge& gauge, Proposal proposal = {});

  /// The group at a fraction of the interval, with so much weight on the proposal. With none it is the plain path.
  [[nodiscard]] geometry::Shape operator()(double fraction, double weight = 0.0) const;

  /// How far the plain path's outline is likely off in the middle, as a part of the group's size.
  [[nodiscard]] double uncertainty() const { return uncertainty_; }
  [[nodiscard]] const Confinement& confinement() const { return confinement_; }

 private:
  void follow_mass(const Keyframes& keyframes);
  void follow_placements(const Keyframes& keyframes);
  void prepare_blend(const Keyframes& keyframes);
  void time_the_shape(const Keyframes& keyframes);

  [[nodiscard]] Placement placement_at(double fraction, const KeyRow& weights) const;
  [[nodiscard]] geometry::Shape proposed(double fraction) const;
  [[nodiscard]] geometry::Shape smoothed(geometry::Shape shape, double fraction) const;
  [[nodiscard]] geometry::Shape with_volume(geometry::Shape shape, double fraction) const;

  Gauge gauge_;
  Proposal proposal_;
  Confinement confinement_;
  std::vector<Placement> placements_;
  Index first_;
  double pixel_;       // 0 for exact data.
  Trajectory centre_;  // Of the placements.
  Timing turning_;
  Timing timing_;  // Of the stretch, and of the blend.
  double uncertainty_ = 0.0;
  LevelBlend blend_;
  Trajectory mass_centre_;
  core::Spline amount_;
};

}  // namespace shrom
#pragma GCC visibility pop
