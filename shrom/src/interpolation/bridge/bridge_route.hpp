#pragma once

#include <shrom/bridge.hpp>

#include "interpolation/group/keyframes.hpp"
#include "interpolation/group/turn.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// Whether one curve of the representation describes the group, whose inside is to the left of each edge.
[[nodiscard]] bool suits_one_curve(const Representation& representation, ShapeView group);

/// What the bridge proposes for a group between two frames, bent so that it passes through both.
class BridgeRoute {
 public:
  /// `pixel` is 0 for exact data.
  BridgeRoute(const Bridge& bridge, const Representation& representation, const Keyframes& keyframes, double pixel);

  /// 1 if the bridge can draw the two frames, and near 0 if they resemble nothing that it has seen.
  [[nodiscard]] double familiarity() const { return familiarity_; }

  /// The shape at a fraction of the way, of unit size at the origin.
  [[nodiscard]] Shape operator()(double fraction) const;

 private:
  void read_frames(const Keyframes& keyframes, double pixel);
  void measure_misses();
  void find_mirrors();

  [[nodiscard]] RowF steps_of(std::span<const float> features) const;

  [[nodiscard]] BridgeFrames frames() const;

  const Bridge& bridge_;
  const Representation& representation_;
  Chart<float> curves_;           // In which a blend of outlines is the outline of the blend.
  MatrixF ends_;                  // The features of the two frames,
  MatrixF drawn_;                 // the bridge's own answers for them,
  MatrixF misses_;                // and what those miss, as steps.
  MatrixF inputs_;                // In the bridge's chart: the two frames, the one before, and the one after.
  std::array<double, 2> lags_{};  // Of those last two; 0 if there is none.
  Turn turn_;
  std::vector<int> mirrors_;  // The axes of the curve that can be reversed without changing either frame.
  double change_ = 0.0;       // From one to the other, about in radians.
  double familiarity_ = 0.0;
};

}  // namespace shrom
#pragma GCC visibility pop
