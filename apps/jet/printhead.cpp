#include "printhead.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace shrom::jet {
namespace {

// The ink channel is a damped resonator. Times are in microseconds.
constexpr double channel_period = 56.0;
constexpr double channel_decay = 45.0;
constexpr double speed_per_volt = 0.06;
constexpr double ejection = 30.0;  // From the end of the first pulse, which draws ink in and then lets it go.
constexpr double least_speed = 0.5;
constexpr double last_radius = 0.7;

/// The ringing that the six edges of the pulses have set off, `t` after the first pulse ends, in volts.
double pressure(const Waveform& waveform, double t) {
  const auto [v1, v2, v3, w1, w2, w3, d1, d2] = waveform;
  const double third = d1 + w2 + d2;
  const std::array<std::array<double, 2>, 6> edges{
      {{-w1, v1}, {0, -v1}, {d1, v2}, {d1 + w2, -v2}, {third, v3}, {third + w3, -v3}}};
  double sum = 0.0;
  for (const auto& [moment, volts] : edges) {
    const double age = std::max(0.0, t - moment);
    sum += volts * std::exp(-age / channel_decay) * std::sin(2 * std::numbers::pi * age / channel_period);
  }
  return sum;
}

}  // namespace

Jet eject(const Waveform& waveform, double ohnesorge) {
  // The meniscus starts as a low paraboloid.
  Chain meniscus{{0.0}, {least_speed}, {}};
  constexpr int cells = 6;
  constexpr double height = 0.5;
  for (int j = 1; j <= cells; ++j) {
    meniscus.x.push_back(height * j / cells);
    meniscus.u.push_back(least_speed);
    meniscus.volume.push_back(std::numbers::pi * height / cells * (1 - (j - 0.5) / cells));
  }
  Jet jet(ohnesorge, {meniscus});

  // No threshold decides when the jet leaves, or the outcome would be a jagged function of the waveform. As the
  // pressure falls, the speed levels off smoothly and the jet narrows, and it lets go always at the same moment.
  constexpr int steps_a_cell = 8;
  const auto cells_fed = static_cast<int>(ejection / capillary_microseconds / Jet::time_step / steps_a_cell);
  for (int cell = 0; cell < cells_fed; ++cell) {
    const double done = (cell + 0.5) / cells_fed;
    const double drive = speed_per_volt * pressure(waveform, done * ejection);
    jet.feed(1 - (1 - last_radius) * done * done * (3 - 2 * done), least_speed + (drive + std::hypot(drive, 1.0)) / 2,
             steps_a_cell);
  }
  return jet;
}

}  // namespace shrom::jet
