#pragma once

// What the bridge learns from and is scored on: groups of bodies, followed through stretches of the corpus's films.

#include <shrom/bridge.hpp>

#include "interpolation/group/keyframes.hpp"
#include "training/corpus.hpp"
#include "training/fitting.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// One group in one frame.
struct Observation {
  Index row = -1;  ///< Of the features, if there are any.
  double time = 0.0;
};

/// One group in some successive frames, in which nothing joins it or leaves it.
struct Clip {
  Index first;  ///< Into BridgeData::steps.
  Index count;
  Observation before;  ///< As many frames again before the first, and after the last.
  Observation after;
};

/// A frame that is withheld from between two others.
struct BridgeTrial {
  Keyframes keyframes;
  double fraction;
  Shape truth;
};

struct BridgeData {
  MatrixF features;
  std::vector<Observation> steps;
  std::vector<Clip> training;
  std::vector<Clip> held_out;
  Index training_shapes = 0;        ///< Distinct shapes of groups.
  std::vector<BridgeTrial> trials;  ///< From the stretches that are held out.
  Shapes scene;                     ///< No shapes, but the corpus's walls, axis and pixel.
  std::string why_empty;            ///< Why there is nothing to learn from, if that is so.
};

/// Tracks the films among the split's shapes. Those that it holds out whole serve for the trials.
[[nodiscard]] BridgeData gather_bridge_data(const Shapes& shapes, const Split& split,
                                            const Representation& representation, const FitOptions& options,
                                            const Execution& execution);

/// Trains the bridge, and gives it the weight that it earns on the trials. Nothing without clips to train on.
[[nodiscard]] std::optional<Bridge> fit_bridge(const BridgeData& data, const Representation& representation,
                                               Fitting& fitting);

}  // namespace shrom
#pragma GCC visibility pop
