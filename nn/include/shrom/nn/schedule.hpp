#pragma once

#include <shrom/core/index.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace shrom::nn {

enum class Schedule {
  constant,
  cosine,  ///< Up in a line over the first fiftieth of the steps, then down to zero as half a cosine.
  stepped  ///< The second paper's: a tenth from epoch 15 of 30, 1 / 200 from epoch 21, 1 / 2000 from epoch 26.
};

/// The factor on the learning rate at a step, from 0, out of `steps`.
[[nodiscard]] inline double rate_factor(Schedule schedule, Index step, Index steps) {
  const double done = (static_cast<double>(step) + 0.5) / static_cast<double>(steps);
  if (schedule == Schedule::cosine) return std::min(1.0, 50 * done) * (1 + std::cos(std::numbers::pi * done)) / 2;
  if (schedule == Schedule::constant) return 1.0;
  const double epoch = std::floor(30 * done) + 1;
  return epoch < 15 ? 1.0 : epoch <= 20 ? 0.1 : epoch <= 25 ? 5e-3 : 5e-4;
}

/// Watches a loss, epoch by epoch.
struct EarlyStopping {
  double best = HUGE_VAL;
  Index waited = 0;

  /// Whether the loss has now failed to fall by `improvement` for `patience` epochs.
  bool should_stop(double loss, double improvement, Index patience) {
    if (loss < best - improvement) {
      *this = {loss, 0};
      return false;
    }
    return ++waited >= patience;
  }
};

}  // namespace shrom::nn
