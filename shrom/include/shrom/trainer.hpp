#pragma once

#include <shrom/core/execution.hpp>
#include <shrom/core/random.hpp>
#include <shrom/nn/adam.hpp>
#include <shrom/nn/schedule.hpp>

namespace shrom {

/// A stretch of training with fixed weights on the loss terms.
struct Phase {
  std::vector<double> weights;  ///< One for each term.
  Index steps = 0;              ///< The most that it takes.
  Index patience = 0;  ///< The phase ends early once the total loss has stalled for this many epochs. 0: never.
};

/// Enough rows to keep the kernels near their peak, and few enough for eight cores to share a batch of 256.
inline constexpr Index shard_rows = 32;

/// A part of a batch that one thread works through on one tape. Shards do not depend on the number of threads.
struct Shard {
  autodiff::Tape<float>& tape;
  core::Random random;  ///< Keyed by seed, step and shard.
  Index index;
  Index rows;
  std::span<const double> weights;  ///< Of the terms. One of weight 0 need not be computed.
};

/// What to learn, and how.
struct Training {
  std::string name;                                     ///< For progress, random streams and checkpoints.
  std::vector<autodiff::Parameter<float>*> parameters;  ///< What is learned. They are changed in place.
  /// Draws a shard's samples and sets each term to a column of their losses. Terms may be left unset.
  std::function<void(Shard&, std::span<autodiff::Var<float>> terms)> loss;
  /// If set, the loss on shapes that are not trained on. Training ends with the weights at which it was lowest.
  std::function<double()> validate;
  /// Run in turn. All need the same number of weights.
  std::vector<Phase> phases;
  /// The samples of one step. More gives steadier and slower steps.
  Index batch = 256;
  Index epoch = 100;  ///< Steps between entries of the history, validations and tests for stopping.
  /// The learning rate, which the schedule multiplies. More learns faster, until training diverges.
  double rate = 1e-3;
  nn::Schedule schedule = nn::Schedule::cosine;
  nn::AdamOptions adam;
  double improvement = 0.0;  ///< Less than this counts as stalling.
  /// Of the shards' random streams.
  std::uint64_t seed = 0;
};

/// All that training needs to go on to the very bits of a run that was never stopped.
struct TrainState {
  Index phase = 0;
  Index phase_step = 0;
  nn::EarlyStopping stopping;
  std::vector<double> epoch_sums;  ///< Of each term, since the epoch began.
  Matrix history;                  ///< A row an epoch: the step, each term's mean, and the validation loss or NaN.
  std::vector<MatrixF> weights;    ///< Empty before training starts.
  std::vector<MatrixF> best_weights;
  double best_validation = HUGE_VAL;
  nn::AdamState adam;
};

/// `count` rows below `size`, drawn with replacement, in the tape's memory.
template <class T>
std::span<Index> draw_rows(autodiff::Tape<T>& tape, core::Random& random, Index count, Index size) {
  const std::span<Index> rows = tape.template scratch<Index>(count);
  for (Index& row : rows) row = random.below(size);
  return rows;
}

/// Trains from `state` to the end of the last phase. `keep`, if set, is given the state every few seconds, at the
/// end, and before Cancelled is thrown. Throws Diverged if the loss stops being finite.
void train(const Training& training, TrainState& state, const Execution& execution,
           const std::function<void(const TrainState&)>& keep = {});

}  // namespace shrom
