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

}  // namespace shrom
