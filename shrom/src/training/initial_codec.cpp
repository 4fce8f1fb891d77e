// The autoencoder as training finds it.

#include "training/autoencoder.hpp"

namespace shrom {
namespace {

/// Makes the codec the PCA of its inputs: linear shortcuts do all the work, and the layers at first add nothing.
/// Training so starts from the best linear model, and on a small corpus need not stray far from it.
void start_as_pca(Codec& codec, const MatrixViewF& sample, int threads) {
  using Weights = nn::Parameter<float>;
  const MatrixF inputs = to_inputs(codec.chart, sample, threads);
  core::Pca pca = core::fit_pca(inputs, codec.dimension(), threads);
  // Axis j is scaled by (v_0 v_j)^(-1/4), for variances v. So the first coordinate gets unit variance, and the others
  // are raised half-way to it.
  constexpr double least_variance = 1e-4;  // Keeps a corpus of copies from being blown up ...
  constexpr double least_share = 1e-8;     // ... and an axis along which nothing varies. It is a share of the first's.
  const double first = std::max(pca.variances[0], least_variance);
  for (Index j = 0; j < codec.dimension(); ++j) {
    const double variance = std::max({pca.variances[j], least_share * first, least_variance * least_variance});
    pca.axes.col(j) *= static_cast<float>(std::pow(first * variance, -0.25));
  }
  MatrixF scores = core::project(pca, inputs, threads);

  // The scores are uncorrelated, so least squares for the outputs is one division for each:
  // slope = score . output / (|score|^2 + ridge n), for n shapes.
  constexpr float ridge = 1e-8F;  // Gives a score that is always 0 a slope of 0.
  MatrixF outputs(sample.rows(), codec.chart.width);
  for (Index i = 0; i < sample.rows(); ++i) codec.chart.to_output(row_span(sample, i), row_span(outputs, i));
  for (auto score : scores.colwise()) score /= score.squaredNorm() + ridge * static_cast<float>(sample.rows());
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
  constexpr float damping = 0.01F;  // So that the mean shape outweighs what the random layers add.
  last.bias.value().matrix() = mean_shape_output(codec.chart, sample);
  last.weights.value().matrix() *= damping;
}

/// The widths of all layers of a network.
std::vector<Index> layer_widths(Index inputs, std::vector<Index> hidden, Index outputs) {
  hidden.insert(hidden.begin(), inputs);
  hidden.push_back(outputs);
  return hidden;
}

}  // namespace

RowF mean_shape_output(const Chart<float>& chart, const MatrixViewF& features) {
  const RowF mean = features.colwise().mean();
  RowF output(chart.width);
  chart.to_output(row_span(mean, 0), row_span(output, 0));
  return output;
}

Codec initial_codec(const MatrixViewF& sample, const Representation& representation, const FitOptions& options,
                    int threads) {
  Codec codec{Chart<float>(options.chart, representation, options.dim)};
  codec.chart.standardise(sample);
  std::vector<Index> decoder_widths = options.decoder_widths;
  if (decoder_widths.empty()) decoder_widths.assign(options.widths.rbegin(), options.widths.rend());
  const std::vector<Index> down = layer_widths(codec.chart.input_width(), options.widths, options.dim);
  const std::vector<Index> up = layer_widths(options.dim, decoder_widths, codec.chart.width);
  // A rectifier halves the mean square of its input, which a gain of sqrt(2) makes up for.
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

}  // namespace shrom
