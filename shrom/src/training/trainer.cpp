#include <shrom/core/parallel.hpp>
#include <shrom/trainer.hpp>

#include <chrono>
#include <numeric>

namespace shrom {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto keeping_interval = std::chrono::seconds(5);  // The most work that a killed fit loses.
constexpr Index steps_between_reports = 32;                 // A step is too short to be worth a report of its own.
constexpr float runaway_weight = 1e6F;  // Inputs and outputs are near 1, so no sound network has such a weight.

std::vector<MatrixF> copy_weights(const Training& training) {
  std::vector<MatrixF> weights;
  for (const auto* parameter : training.parameters) weights.emplace_back(parameter->value().matrix());
  return weights;
}

void restore_weights(const Training& training, const std::vector<MatrixF>& weights) {
  for (std::size_t p = 0; p < weights.size(); ++p) training.parameters[p]->value().matrix() = weights[p];
}

class Trainer {
 public:
  Trainer(const Training& training, TrainState& state, int threads)
      : training_(training),
        state_(state),
        threads_(threads),
        adam_(training.parameters, training.adam),
        tapes_((training.batch + shard_rows - 1) / shard_rows),
        shard_losses_(tapes_.size()) {
    require(!training.phases.empty(), "training needs a phase");
    for (const Phase& phase : training.phases) {
      require(phase.weights.size() == training.phases[0].weights.size(),
              "each phase needs a weight for each loss term");
      planned_ += phase.steps;
    }
    state.epoch_sums.resize(training.phases[0].weights.size());
    if (state.weights.empty()) return;
    restore_weights(training, state.weights);
    adam_.state() = state.adam;
  }

  [[nodiscard]] bool finished() const { return state_.phase == std::ssize(training_.phases); }
  [[nodiscard]] Index planned() const { return planned_; }

  /// The steps of the plan that lie behind, skipped ones too.
  [[nodiscard]] Index position() const {
    Index position = state_.phase_step;
    for (Index p = 0; p < state_.phase; ++p) position += training_.phases[p].steps;
    return position;
  }

  /// Two parallel loops and nothing serial of any size: forward and backward by rows, then the update by weights.
  void step() {
    const Phase& phase = training_.phases[state_.phase];
    core::parallel_for(std::ssize(tapes_), threads_, [&](Index s) { run_shard(s, phase); });
    for (const std::span<const double> losses : shard_losses_) {
      for (std::size_t t = 0; t < losses.size(); ++t) state_.epoch_sums[t] += losses[t];
    }
    if (!std::isfinite(std::accumulate(state_.epoch_sums.begin(), state_.epoch_sums.end(), 0.0))) diverge();
    adam_.step(tapes_, training_.rate * nn::rate_factor(training_.schedule, position(), planned_), threads_);

    ++state_.phase_step;
    if (state_.phase_step % training_.epoch == 0 || state_.phase_step == phase.steps) end_epoch(phase);
  }

  /// Brings the state up to date with what lives in the networks and the optimiser.
  void store() {
    state_.weights = copy_weights(training_);
    state_.adam = adam_.state();
    for (const MatrixF& weights : state_.weights) {
      if (!(weights.array().abs() < runaway_weight).all()) diverge();
    }
  }

 private:
  void run_shard(Index s, const Phase& phase) {
    autodiff::Tape<float>& tape = tapes_[s];
    tape.clear(true);
    Shard shard{tape, core::Random(training_.seed, training_.name, adam_.state().steps, s), s,
                std::min(shard_rows, training_.batch - s * shard_rows), phase.weights};
    const auto terms = tape.scratch<autodiff::Var<float>>(std::ssize(phase.weights));
    const auto losses = tape.scratch<double>(std::ssize(phase.weights));
    shard_losses_[s] = losses;
    training_.loss(shard, terms);

    // The loss is the sum over terms of weight * (sum over samples) / batch. That gives each sample its derivative.
    for (std::size_t t = 0; t < phase.weights.size(); ++t) {
      if (terms[t].tape == nullptr) continue;
      const auto share = 1 / static_cast<double>(training_.batch);
      losses[t] = share * terms[t].value.matrix().sum();
      terms[t].gradient.matrix().setConstant(static_cast<float>(share * phase.weights[t]));
    }
    tape.backward();
  }

  /// Adds a row to the history, keeps the weights if they are the best so far, and returns the mean weighted loss.
  double record_epoch(const Phase& phase) {
    const auto terms = std::ssize(phase.weights);
    const Index steps = (state_.phase_step - 1) % training_.epoch + 1;  // The last epoch of a phase may be short.
    const Row means = as_row(std::span(state_.epoch_sums)) / static_cast<double>(steps);
    std::ranges::fill(state_.epoch_sums, 0.0);
    const double validation = training_.validate ? training_.validate() : std::nan("");
    state_.history.conservativeResize(state_.history.rows() + 1, terms + 2);
    state_.history.bottomRows(1) << static_cast<double>(adam_.state().steps), means, validation;
    if (validation < state_.best_validation) {
      state_.best_validation = validation;
      state_.best_weights = copy_weights(training_);
    }
    return means.dot(as_row(std::span(phase.weights)));
  }

  void end_epoch(const Phase& phase) {
    const double total = record_epoch(phase);
    const bool stalled =
        phase.patience > 0 && state_.stopping.should_stop(total, training_.improvement, phase.patience);
    if (stalled || state_.phase_step >= phase.steps) end_phase();
  }

  void end_phase() {
    ++state_.phase;
    state_.phase_step = 0;
    state_.stopping = {};
    if (!finished()) return;
    store();  // Fails if the last weights diverged, even if earlier ones were sound.
    restore_weights(training_, state_.best_weights);
  }

  [[noreturn]] void diverge() {
    throw Diverged(text("training the ", training_.name, " diverged by step ", adam_.state().steps,
                        ": its loss or weights grew past all bounds. Try a learning rate below ", training_.rate));
  }

  const Training& training_;
  TrainState& state_;
  int threads_;
  nn::Adam adam_;
  std::vector<autodiff::Tape<float>> tapes_;
  std::vector<std::span<double>> shard_losses_;  // One for each term, on the shard's tape.
  Index planned_ = 0;
};

}  // namespace

void train(const Training& training, TrainState& state, const Execution& execution,
           const std::function<void(const TrainState&)>& keep) {
  Trainer trainer(training, state, execution.threads);
  const auto hand_over = [&] {
    trainer.store();
    if (keep) keep(state);
  };
  core::with_crew(execution.threads, [&] {
    auto kept_at = Clock::now();
    for (Index step = 0; !trainer.finished(); ++step) {
      trainer.step();
      if (step % steps_between_reports != 0) continue;
      try {
        execution.report(training.name, trainer.position(), trainer.planned());
      } catch (const Cancelled&) {
        hand_over();
        throw;
      }
      if (!keep || Clock::now() - kept_at < keeping_interval) continue;
      hand_over();
      kept_at = Clock::now();
    }
  });
  hand_over();
  execution.report(training.name, trainer.planned(), trainer.planned());
}

}  // namespace shrom
