#include <shrom/autoencoder.hpp>

#include <numeric>

namespace shrom {
namespace {

/// Makes the codec the PCA of its inputs: linear shortcuts do all the work, and the layers at first add nothing.
/// Training so starts from the best linear model, and on a small corpus need not stray far from it.
void start_as_pca(Codec& codec, const MatrixViewF& sample, int threads) {
  using Weights = nn::Parameter<float>;
  const MatrixF inputs = to_inputs(codec.chart, sample, threads);
  core::Pca pca = core::fit_pca(inputs, codec.dimension(), threads);
  // The first coordinate gets unit variance, and the others are raised half-way to it.
  const double first = std::max(pca.variances[0], 1e-4);
  for (Index j = 0; j < codec.dimension(); ++j) {
    pca.axes.col(j) *= static_cast<float>(std::pow(first * std::max(pca.variances[j], 1e-4 * first), -0.25));
  }
  MatrixF scores = core::project(pca, inputs, threads);

  // The scores are uncorrelated, so least squares for the outputs is one division for each.
  MatrixF outputs(sample.rows(), codec.chart.width);
  for (Index i = 0; i < sample.rows(); ++i) codec.chart.to_output(row_span(sample, i), row_span(outputs, i));
  for (auto score : scores.colwise()) score /= score.squaredNorm() + 1e-4F * static_cast<float>(sample.rows());
  core::Padded<float> slopes(codec.dimension(), outputs.cols());
  const core::Padded<float> padded_outputs(outputs);
  core::multiply<float>(MatrixF(scores.transpose()), padded_outputs.block(), slopes.block());

  codec.encoder.shortcut = Weights(pca.axes);
  codec.decoder.shortcut = Weights(slopes.block().matrix());
  codec.encoder.layers.back().bias = Weights(MatrixF(-pca.mean.lazyProduct(pca.axes)));
  codec.decoder.layers.back().bias = Weights(MatrixF(outputs.colwise().mean()));
  for (nn::Mlp<float>* network : {&codec.encoder, &codec.decoder}) {
    Weights& last = network->layers.back().weights;
    last = Weights(MatrixF::Zero(last.value().rows, last.value().cols));
  }
}

/// A random decoder's output is small, and scaling it onto the sphere makes its Jacobian enormous. The isometry penalty
/// would then flatten the decoder for good in the first few steps.
void start_near_mean(Codec& codec, const MatrixViewF& sample) {
  nn::Layer<float>& last = codec.decoder.layers.back();
  const RowF mean = sample.colwise().mean();
  codec.chart.to_output(row_span(mean, 0), last.bias.value().span(0));
  last.weights.value().matrix() *= 0.01F;
}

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

Codec initial_codec(const MatrixViewF& sample, const Representation& representation, const FitOptions& options,
                    int threads) {
  Codec codec{Chart<float>(options.chart, representation, options.dim)};
  codec.chart.standardise(sample);
  std::vector<Index> down = options.widths;
  std::vector<Index> up = options.decoder_widths;
  if (up.empty()) up.assign(down.rbegin(), down.rend());
  down.insert(down.begin(), codec.chart.input_width());
  down.push_back(options.dim);
  up.insert(up.begin(), options.dim);
  up.push_back(codec.chart.width);
  const double gain = options.activation == nn::Activation::silu ? 1.0 : std::sqrt(2.0);
  codec.encoder = {down, options.activation, core::Random(options.seed, "encoder"), gain};
  codec.decoder = {up, options.activation, core::Random(options.seed, "decoder"), gain};
  if (options.shortcut) {
    start_as_pca(codec, sample, threads);
  } else if (options.isometry > 0.0) {
    start_near_mean(codec, sample);
  }
  return codec;
}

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
    throw Diverged(text("training the autoencoder diverged: it does no better than one mean shape for all. ",
                        "Try a learning rate below ", fitting.options.rate));
  }
  if (learned_nothing)
    fitting.summary.remarks.emplace_back(
        "the model does no better than one mean shape for all; it may need more steps");
  fitting.summary.history = state.history;
  fitting.summary.figures["steps"] = static_cast<double>(state.adam.steps);
}

}  // namespace shrom
