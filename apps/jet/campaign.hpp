#pragma once

#include <shrom/core/execution.hpp>
#include <shrom/geometry/shapes.hpp>

#include "printhead.hpp"

namespace shrom::jet {

/// A shot and the moments at which it is photographed, ascending, in microseconds after the jet leaves the nozzle.
struct Shot {
  Waveform waveform;
  std::vector<double> times;
};

struct CampaignOptions {
  Index frames = 30'000;
  Index frames_per_shot = 30;
  double duration = 150.0;  ///< Of the window that frames are taken in.
  double delay = -1.0;      ///< If not negative, each shot has one frame, at this moment.
  bool filmed = false;      ///< Evenly spaced frames from end to end of the window, not one at random in each part.
  Index seed = 0;
};

/// Waveforms drawn evenly from the sampled ranges. A shot depends on the seed and its number alone.
[[nodiscard]] std::vector<Shot> plan_campaign(const CampaignOptions& options);

inline constexpr double default_ohnesorge = 0.3;

/// The frames of the shots, in micrometres, with parameters, sequence (the shot), time and axis.
[[nodiscard]] geometry::Shapes simulate(std::span<const Shot> shots, double ohnesorge = default_ohnesorge,
                                        const Execution& execution = {});

struct Camera {
  double pixel = 0.5;  ///< In micrometres.
  double noise = 0.0;  ///< The standard deviation of each coordinate, in pixels.
  bool round = false;  ///< To whole pixels.
};

/// The same frames as a camera would trace them.
[[nodiscard]] geometry::Shapes photograph(const geometry::Shapes& truth, const Camera& camera, Index seed,
                                          int threads = 0);

}  // namespace shrom::jet
