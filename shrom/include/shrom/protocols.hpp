#pragma once

#include <shrom/interpolation.hpp>

#include <array>

namespace shrom {

enum class Protocol {
  held_out,       ///< A path through every n-th frame, scored at the others.
  leave_one_out,  ///< Each inner frame, from a path through all the others.
  adjacent        ///< The midpoint of each two neighbours, from those two alone, scored against both.
};

struct ProtocolOptions {
  Protocol protocol = Protocol::held_out;  ///< Which frames are withheld.
  Index every = 10;                        ///< Frames from one anchor to the next. The last frame is always an anchor.
  bool boundary_anchors = false;           ///< Also anchor the two frames beside each change in the number of bodies.
};

/// A frame is in transition within five frames of a change in the number of bodies. Any other is deforming if the
/// shape changes faster around it than in its sequence on average, and else relaxed.
enum class Regime { all, deforming, relaxed, transition };
inline constexpr std::array regime_names{"all", "deforming", "relaxed", "transition"};

/// Means over frames; NaN if there are none.
struct PathErrors {
  Index frames = 0;
  double geodesic = 0.0;   ///< In radians, in the default representation whatever the model's.
  double hausdorff = 0.0;  ///< In the shapes' units, where they lie.
  double chamfer = 0.0;
  double iou = 0.0;
};

/// Withholds frames of `observed`, interpolates them, and scores the outlines against the same frames of `truth`,
/// which may be `observed` itself. The result is indexed by Regime. The model may be null.
[[nodiscard]] std::array<PathErrors, 4> run_protocol(const Model* model, const Shapes& observed, const Shapes& truth,
                                                     const ProtocolOptions& protocol,
                                                     const InterpolationOptions& options = {},
                                                     const Execution& execution = {});

[[nodiscard]] inline std::array<PathErrors, 4> run_protocol(const Model& model, const Shapes& observed,
                                                            const Shapes& truth, const ProtocolOptions& protocol,
                                                            const InterpolationOptions& options = {},
                                                            const Execution& execution = {}) {
  return run_protocol(&model, observed, truth, protocol, options, execution);
}

/// How the latent moves where the number of bodies changes between two frames of a sequence.
struct TopologyStep {
  bool pinch_off;      ///< Rather than coalescence.
  double step;         ///< The distance between the two codes ...
  double over_around;  ///< ... over the mean of the 40 steps around it ...
  double over_median;  ///< ... and over the sequence's median step.
};

/// One for each change in `truth`, with the codes of the same frames of `observed`.
[[nodiscard]] std::vector<TopologyStep> topology_steps(const Model& model, const Shapes& observed, const Shapes& truth,
                                                       const Execution& execution = {});

}  // namespace shrom
