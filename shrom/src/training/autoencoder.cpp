#include "training/autoencoder.hpp"

#include <numeric>

namespace shrom {
namespace {

/// The default number of steps: it grows with the corpus, ever more slowly. A squared error settles sooner than the
/// outline loss.
Index default_steps(Index shapes, ChartKind chart) {
  constexpr Index least_steps = 1000;   // Even a tiny corpus needs some to get anywhere.
  constexpr Index most_steps = 12'000;  // Bounds the time of a fit.
  const double steps_a_root = chart == ChartKind::outline ? 70 : 42;
  return std::clamp<Index>(std::lround(steps_a_root * std::sqrt(shapes)), least_steps, most_steps);
}

/// One phase for each factor of the ramp. `epoch` is the number of steps that see every shape once.
std::vector<Phase> plan_phases(const FitOptions& options, Index shapes, Index epoch, ChartKind chart) {
  std::vector<Index> epochs = options.epochs;
  epochs.resize(options.ramp.size(), 1);
  const Index all_epochs = std::accumulate(epochs.begin(), epochs.end(), Index{0});
  Index steps = options.steps;
  if (steps <= 0) steps = options.epochs.empty() ? default_steps(shapes, chart) : all_epochs * epoch;

  std::vector<Phase> phases;
  for (std::size_t p = 0; p < epochs.size(); ++p) {
    const double share = static_cast<double>(epochs[p]) / static_cast<double>(all_epochs);
    const bool may_stop_early = p == 0 || p + 1 == epochs.size();
    phases.push_back({.weights = term_weights(options, options.ramp[p]),
                      .steps = std::max<Index>(1, std::llround(share * static_cast<double>(steps))),
                      .patience = may_stop_early ? options.patience : 0});
  }
  return phases;
}

/// Mean reconstruction losses, all on the same shapes.
struct TrainingErrors {
  double at_start;
  double of_mean_shape;
  double at_end;
};

enum class TrainingOutcome { learned, learned_nothing, diverged };

TrainingOutcome judge_training(const TrainingErrors& errors, const Chart<float>& chart, double rate) {
  constexpr double slight_error = 0.01;   // As 1 - IoU or a squared distance. Shapes so alike leave nothing to learn.
  constexpr double far_worse = 1.25;      // The other terms of the loss may cost some reconstruction, but not so much.
  constexpr double hardly_better = 0.97;  // A decoder that ignores its code can beat the mean shape slightly.
  constexpr double high_rate = 0.01;      // Over three times the default.
  // Outside the outline chart, the loss is a squared distance over the number of features.
  const double negligible = slight_error / (chart.kind == ChartKind::outline ? 1.0 : chart.width);

  const double tolerated = far_worse * std::max(errors.at_start, errors.of_mean_shape) + negligible;
  if (!(errors.at_end <= tolerated)) return TrainingOutcome::diverged;  // Also if it is NaN.
  const bool shapes_differ = errors.of_mean_shape > negligible;
  if (shapes_differ && errors.at_end > hardly_better * errors.of_mean_shape) {
    // At a high rate, that means that its units have died. At a low one, training may just have been short.
    return rate > high_rate ? TrainingOutcome::diverged : TrainingOutcome::learned_nothing;
  }
  return TrainingOutcome::learned;
}

void report_outcome(TrainingOutcome outcome, Fitting& fitting) {
  if (outcome == TrainingOutcome::diverged) {
    throw Diverged(text("training the autoencoder diverged: it does hardly better than one mean shape for all. ",
                        "Try a learning rate below ", fitting.options.rate));
  }
  if (outcome == TrainingOutcome::learned_nothing) {
    fitting.summary.remarks.emplace_back(
        "the model does hardly better than one mean shape for all; it may need more steps");
  }
}

}  // namespace

Training autoencoder_training(Codec& codec, const Objective<float>& objective) {
  const FitOptions& options = objective.options;
  const Index epoch = (objective.features.rows() + options.batch - 1) / options.batch;
  Training training{.name = "autoencoder",
                    .parameters = codec.encoder.parameters(),
                    .loss =
                        [&objective](Shard& shard, std::span<Var<float>> terms) {
                          objective(shard.tape, shard.random, shard.index, shard.rows, shard.weights, terms);
                        },
                    .phases = plan_phases(options, objective.features.rows(), epoch, codec.chart.kind),
                    .batch = options.batch,
                    .epoch = epoch,
                    .rate = options.rate,
                    .schedule = options.schedule,
                    .adam = {.weight_decay = options.weight_decay, .nesterov = options.nadam},
                    .improvement = options.improvement,
                    .seed = static_cast<std::uint64_t>(options.seed)};
  for (auto* parameter : codec.decoder.parameters()) training.parameters.push_back(parameter);
  constexpr Index history_entries = 50;  // A phase: enough to draw its curve. Early stopping needs true epochs instead.
  if (options.patience == 0) training.epoch = training.phases.back().steps / history_entries + 1;
  return training;
}

void fit_autoencoder(Codec& codec, const Corpus& corpus, const ShapeGraph* graph, Fitting& fitting) {
  const int threads = fitting.execution.threads;
  const MatrixViewF features = corpus.features.values.topRows(corpus.seen());
  const bool plain = codec.chart.kind == ChartKind::plain;
  const MatrixF charted = plain ? MatrixF() : to_inputs(codec.chart, features, threads);
  const MatrixViewF inputs = plain ? features : MatrixViewF(charted);
  const Objective<float> objective{codec, fitting.options, inputs.topRows(corpus.training),
                                   features.topRows(corpus.training), graph};

  constexpr Index most_checked = 2048;  // Only a gross failure is looked for.
  const Index checked = std::min(corpus.training, most_checked);
  const auto error_of = [&](const auto& network, Index begin, Index end) {
    return mean_loss(begin, end, threads, [&](Tape<float>& tape, std::span<const Index> rows) {
      return codec.chart.loss(network(gather(tape, inputs, rows)), features, rows, fitting.options.outline);
    });
  };
  const auto round_trip = [&](Var<float> x) { return codec.decoder(codec.encoder(x)); };
  const RowF mean = mean_shape_output(codec.chart, features.topRows(checked));
  const auto mean_shape = [&](Var<float> x) {
    const Var<float> output = x.tape->matrix(x.rows(), codec.chart.width);
    output.value.matrix().rowwise() = mean;
    return output;
  };
  TrainingErrors errors{.at_start = error_of(round_trip, 0, checked),
                        .of_mean_shape = error_of(mean_shape, 0, checked)};

  Training training = autoencoder_training(codec, objective);
  if (corpus.validation > 0) training.validate = [&] { return error_of(round_trip, corpus.training, corpus.seen()); };
  const TrainState& state = fitting.checkpoint.run(training, fitting.execution);
  errors.at_end = error_of(round_trip, 0, checked);
  report_outcome(judge_training(errors, codec.chart, fitting.options.rate), fitting);
  fitting.summary.history = state.history;
  fitting.summary.figures["steps"] = static_cast<double>(state.adam.steps);
}

}  // namespace shrom
