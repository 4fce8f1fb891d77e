#include "training/autoencoder.hpp"

#include "training/data/turned_copies.hpp"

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

/// The part of its error at two dimensions that PCA still has at `dimension`.
double error_left(const MatrixViewF& inputs, Index dimension, int threads) {
  constexpr Index enough_shapes = 5000;
  constexpr double least_share = 1e-6;  // Of the variance. Single precision leaves that much.
  const MatrixF sample = select_rows(inputs, core::Random(0, "error left").sample(inputs.rows(), enough_shapes));
  const Row variances = core::fit_pca(sample, dimension, threads).variances;
  const auto beyond = [&](Index d) { return variances.tail(variances.size() - d).sum(); };
  return beyond(2) > 0.0 ? std::sqrt(std::max(least_share, beyond(dimension) / beyond(2))) : 1.0;
}

/// The weights of the loss are meant for a map of two dimensions. A larger latent leaves far smaller errors of outline,
/// which the other terms would then outweigh. So they shrink with those errors; see docs/method.md.
FitOptions balanced(FitOptions options, const Chart<float>& chart, const MatrixViewF& inputs, int threads) {
  if (chart.kind != ChartKind::outline || !options.shortcut) return options;
  const double left = options.dim > 2 ? error_left(inputs, options.dim, threads) : 1.0;
  options.lambda *= left * left;
  constexpr double fine = 0.03;  // Where less is left, the optimiser's own jitter is the larger error.
  options.rate *= std::min(1.0, left / fine);
  // The steps of irregular shapes are mostly noise. Those of airfoils are exact, and their slopes and stations matter.
  constexpr double for_airfoils = 3;
  options.outline.steps *= chart.by_length ? for_airfoils : left;
  options.outline.slide *= chart.by_length ? for_airfoils : 1.0;
  return options;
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

void train_codec(Codec& codec, const Corpus& corpus, const ShapeGraph* graph, const FitOptions& asked,
                 Fitting& fitting) {
  const int threads = fitting.execution.threads;
  const MatrixViewF features = corpus.features.values.topRows(corpus.seen());
  const bool plain = codec.chart.kind == ChartKind::plain;
  const MatrixF charted = plain ? MatrixF() : to_inputs(codec.chart, features, threads);
  const MatrixViewF inputs = plain ? features : MatrixViewF(charted);
  const FitOptions options = balanced(asked, codec.chart, inputs, threads);
  const Objective<float> objective{codec, options, inputs.topRows(corpus.training), features.topRows(corpus.training),
                                   graph};

  constexpr Index most_checked = 2048;  // Only a gross failure is looked for.
  const Index checked = std::min(corpus.training, most_checked);
  const auto error_of = [&](const auto& network, Index begin, Index end) {
    return mean_loss(begin, end, threads, [&](Tape<float>& tape, std::span<const Index> rows) {
      return codec.chart.loss(network(gather(tape, inputs, rows)), features, rows, options.outline);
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

Codec fit_autoencoder(const Corpus& given, const MatrixViewF& sample, const Codec* start, const ShapeGraph* graph,
                      Fitting& fitting) {
  const int threads = fitting.execution.threads;
  FitOptions options = fitting.options;
  const MatrixF copies =
      turned_copies(given.features.values.topRows(given.training), given.representation, options, threads);
  const bool turns = copies.size() > 0;
  const auto with_copies = turns ? std::optional(given.with_rows(copies, given.training)) : std::nullopt;
  const Corpus& corpus = turns ? *with_copies : given;
  if (turns) {
    fitting.summary.remarks.emplace_back("the shapes lie any way round, so turned copies of them are learned from too");
    // The copies make training no longer.
    if (options.steps == 0 && options.epochs.empty()) options.steps = default_steps(given.training, ChartKind::outline);
  }
  Codec codec =
      start ? *start : initial_codec(turns ? MatrixViewF(copies) : sample, given.representation, options, threads);
  train_codec(codec, corpus, graph, options, fitting);
  return codec;
}

}  // namespace shrom
