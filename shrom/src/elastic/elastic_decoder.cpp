#include "elastic/elastic_decoder.hpp"

#include <shrom/core/parallel.hpp>

#include "elastic/turning.hpp"
#include "training/objective.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace shrom {
namespace {

/// The root mean square of a coordinate as the decoder reads it in training. The usual 1 would make the network too
/// smooth at first to tell neighbouring clusters apart.
constexpr double input_size = 6.0;

/// A decoder that answers every code with the mean shape.
nn::Mlp<float> untrained_decoder(const MatrixF& inputs, Index outputs, const FitOptions& options) {
  std::vector<Index> widths = options.decoder_widths;
  if (widths.empty()) widths.assign(options.widths.rbegin(), options.widths.rend());
  widths.insert(widths.begin(), inputs.cols());
  widths.push_back(outputs);
  const double gain =
      std::sqrt(2.0);  // On inputs so large, every activation is a rectifier and halves the mean square.
  nn::Mlp<float> decoder(widths, options.activation, core::Random(options.seed, "decoder"), gain);

  // Each unit of the first layer bends at the code of some shape. Else all would bend at the middle of the map.
  core::Random random(options.seed, "bends");
  const auto weights = decoder.layers.front().weights.value().matrix();
  auto bias = decoder.layers.front().bias.value().matrix();
  for (Index unit = 0; unit < weights.cols(); ++unit) {
    bias(0, unit) = -inputs.row(random.below(inputs.rows())).dot(weights.col(unit));
  }
  decoder.layers.back().weights.value().matrix().setZero();
  decoder.layers.back().bias.value().matrix().setZero();
  return decoder;
}

/// Moves a code at random: mostly a little, and sometimes far. The empty parts of the map so learn to show the shapes
/// beside them, and the decoder cannot learn each shape by heart.
void jitter(std::span<float> input, core::Random& random) {
  constexpr double furthest = 0.15 * input_size;  // About half of the gap between two clusters.
  const double reach = furthest * std::pow(random.uniform(), 3);
  for (float& coordinate : input) coordinate += static_cast<float>(reach * random.normal());
}

/// Trains the decoder from where it stands.
const TrainState& train_decoder(std::string name, Codec& codec, const MatrixF& inputs, const MatrixF& features,
                                Index steps, Fitting& fitting) {
  const FitOptions& options = fitting.options;
  Training training = fitting.short_training(std::move(name), codec.decoder, steps);
  training.batch = options.batch;
  training.rate = options.rate;
  training.phases[0].weights.resize(term_count);  // The history has the columns of the autoencoder's.
  training.loss = [&](Shard& shard, std::span<Var<float>> terms) {
    const std::span<Index> rows = draw_rows(shard.tape, shard.random, shard.rows, inputs.rows());
    const Var<float> z = gather(shard.tape, inputs, rows);
    for (Index i = 0; i < shard.rows; ++i) jitter(z.value.span(i), shard.random);
    terms[reconstruction_term] = codec.chart.loss(codec.decoder(z), features, rows, options.outline);
  };
  return fitting.checkpoint.run(training, fitting.execution);
}

Index decoder_steps(Index shapes, const FitOptions& options) {
  constexpr double steps_a_root = 100;  // Of the number of shapes. More no longer helps held-out shapes.
  constexpr Index least_steps = 1000;
  return options.steps > 0 ? options.steps
                           : std::max<Index>(least_steps, std::lround(steps_a_root * std::sqrt(shapes)));
}

}  // namespace

void fit_elastic_decoder(Codec& codec, const MatrixF& codes, MatrixF features, Fitting& fitting) {
  const int threads = fitting.execution.threads;
  constexpr float least_norm = 1e-6F;  // Without repulsion, all codes may meet.
  const auto scale = static_cast<float>(input_size * std::sqrt(codes.size()) / std::max(codes.norm(), least_norm));
  const MatrixF inputs = scale * codes;
  codec.chart.standardise(features);
  codec.decoder = untrained_decoder(inputs, codec.chart.width, fitting.options);

  // A short training draws only the mean of each neighbourhood. Each shape is turned to agree with that draft, which
  // makes the next one sharper.
  constexpr Index drafts = 2;
  const Index steps = decoder_steps(codes.rows(), fitting.options);
  const Index draft_steps = steps / 10;
  for (Index draft = 1; draft <= drafts && draft_steps > 0; ++draft) {
    train_decoder(text("decoder draft ", draft), codec, inputs, features, draft_steps, fitting);
    const MatrixF drawn = decode(codec, inputs, threads);
    core::parallel_for(features.rows(), threads, [&](Index i) {
      turn_to_agree(row_span(features, i), row_span(drawn, i), codec.chart.curve_width);
    });
  }
  fitting.summary.history =
      train_decoder("decoder", codec, inputs, features, steps - drafts * draft_steps, fitting).history;
  fitting.summary.figures["steps"] = static_cast<double>(steps);
  codec.decoder.layers.front().weights.value().matrix() *= scale;  // From now on it reads the codes themselves.
}

}  // namespace shrom
