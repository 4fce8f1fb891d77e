#pragma once

#include <shrom/autodiff/tape.hpp>

namespace shrom::nn {

struct AdamOptions {
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double weight_decay = 0.0;  ///< Decoupled from the gradient, as in AdamW.
  bool nesterov = false;      ///< NAdam, with PyTorch's momentum schedule.
};

/// All that Adam remembers between steps.
struct AdamState {
  Index steps = 0;
  double momentum_product = 1.0;
  std::vector<core::Padded<float>> first;  ///< The moments of each parameter.
  std::vector<core::Padded<float>> second;
};

/// Counts one more step, and returns its coefficients.
[[nodiscard]] core::AdamStep advance(AdamState& state, const AdamOptions& options, double rate);

/// Adam and NAdam. Threads take tiles of the weights, and for each sum the gradient over all tapes and apply it at
/// once, while the tile is in the cache.
class Adam {
 public:
  /// The parameters must outlive the optimiser.
  Adam(std::vector<autodiff::Parameter<float>*> parameters, const AdamOptions& options);

  /// One step down the gradient that backward() left on the tapes.
  void step(std::span<const autodiff::Tape<float>> tapes, double rate, int threads = 0);

  [[nodiscard]] AdamState& state() { return state_; }

 private:
  struct alignas(64) Tile {
    std::size_t parameter;
    Index begin;
    Index end;
    std::vector<core::Factors<float>> terms;
  };

  std::vector<autodiff::Parameter<float>*> parameters_;
  AdamOptions options_;
  AdamState state_;
  std::vector<Tile> tiles_;
};

}  // namespace shrom::nn
