#include "training/autoencoder.hpp"

#include <numeric>

namespace shrom {
namespace {

/// The default number of steps: it grows with the corpus, ever more slowly. A squared error settles sooner than the
/// outline loss.
Index budget(Index shapes, ChartKind chart) {
  return std::clamp<Index>(std::lround((chart == ChartKind::outline ? 70 : 42) * std::sqrt(shapes)), 1000, 12'000);
}

std::vector<Phase> plan_phases(const FitOptions& options, Index shapes, Index epoch, ChartKind chart) {
  std::vector<Index> epochs = options.epochs;
  epochs.resize(options.ramp.size(), 1);
  const Index all_epochs = std::accumulate(epochs.begin(), epochs.end(), Index{0});
  const Index steps = options.steps > 0        ? options.steps
                      : options.epochs.empty() ? budget(shapes, chart)
                                               : all_epochs * epoch;
  std::vector<Phase> phases;
  for (std::size_t p = 0; p < epochs.size(); ++p) {
    const double share = static_cast<double>(epochs[p]) / static_cast<double>(all_epochs);
    phases.push_back({.weights = {1.0, options.lambda * options.ramp[p], options.isometry},
                      .steps = std::max<Index>(1, std::llround(share * static_cast<double>(steps))),
                      .patience = p == 0 || p + 1 == epochs.size() ? options.patience : 0});
  }
  return phases;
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
  // Unless stopping counts true epochs, the history has about fifty entries a phase.
  if (options.patience == 0) training.epoch = training.phases.back().steps / 50 + 1;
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

  const Index checked = std::min<Index>(corpus.training, 2048);
  const auto error_of = [&](const auto& network, Index begin, Index end) {
    return mean_loss(begin, end, threads, [&](Tape<float>& tape, std::span<const Index> rows) {
      return codec.chart.loss(network(gather(tape, inputs, rows)), features, rows, fitting.options.outline);
    });
  };
  const auto round_trip = [&](Var<float> x) { return codec.decoder(codec.encoder(x)); };
  const auto mean_shape = [&, mean = RowF(features.topRows(checked).colwise().mean())](Var<float> x) {
    const Var<float> output = x.tape->matrix(x.rows(), codec.chart.width);
    for (Index i = 0; i < x.rows(); ++i) codec.chart.to_output(row_span(mean, 0), output.value.span(i));
    return output;
  };
  const double negligible = 0.01 / (codec.chart.kind == ChartKind::outline ? 1.0 : codec.chart.width);
  const double at_start = error_of(round_trip, 0, checked);
  const double of_mean = error_of(mean_shape, 0, checked);

  Training training = autoencoder_training(codec, objective);
  if (corpus.validation > 0) training.validate = [&] { return error_of(round_trip, corpus.training, corpus.seen()); };
  const TrainState& state = fitting.checkpoint.run(training, fitting.execution);
  const double at_end = error_of(round_trip, 0, checked);
  const bool learned_nothing = of_mean > negligible && at_end > 0.97 * of_mean;
  // At a high rate, that means that its units have died. At a low one, training may just have been short.
  if (!(at_end <= 1.25 * std::max(at_start, of_mean) + negligible) ||
      (learned_nothing && fitting.options.rate > 0.01)) {
    throw Diverged(text("training the autoencoder diverged: it does hardly better than one mean shape for all. ",
                        "Try a learning rate below ", fitting.options.rate));
  }
  if (learned_nothing)
    fitting.summary.remarks.emplace_back(
        "the model does hardly better than one mean shape for all; it may need more steps");
  fitting.summary.history = state.history;
  fitting.summary.figures["steps"] = static_cast<double>(state.adam.steps);
}

}  // namespace shrom
