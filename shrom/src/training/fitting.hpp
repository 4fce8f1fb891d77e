#pragma once

#include <shrom/options.hpp>
#include <shrom/summary.hpp>

#include "training/checkpoint.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// What the stages of one fit share.
struct Fitting {
  const FitOptions& options;
  const Execution& execution;
  Checkpoint checkpoint;
  Summary summary;

  /// The short modern schedule that the networks beside the autoencoder are trained by.
  [[nodiscard]] Training short_training(std::string name, nn::Mlp<float>& network, Index steps) const;
};

/// The mean of loss(tape, rows), a column, over rows [begin, end), with nothing learned.
[[nodiscard]] double mean_loss(Index begin, Index end, int threads,
                               const std::function<Var<float>(Tape<float>&, std::span<const Index>)>& loss);

}  // namespace shrom
#pragma GCC visibility pop
