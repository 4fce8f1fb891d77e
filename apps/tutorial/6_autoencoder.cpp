// Step 6. Two networks squeeze each SRVF through two numbers: the first term of Equation 5.

#include <shrom/codec.hpp>
#include <shrom/trainer.hpp>

#include "drops.hpp"
#include "figure.hpp"

using namespace shrom;
using namespace shrom::tutorial;

static Figure step() {
  const Shapes shapes = drops();
  const Representation representation{.has_gaps = false};
  const Features features = representation.to_features(shapes);
  const MatrixF& q = features.values;

  using Widths = std::vector<Index>;
  nn::Mlp<float> encoder(Widths{320, 48, 16, 2}, nn::Activation::silu, core::Random(0, "encoder"), 2.0);
  nn::Mlp<float> decoder(Widths{2, 16, 48, 320}, nn::Activation::silu, core::Random(0, "decoder"));
  const auto round_trip = [&](Var<float> x) { return unit_rows(decoder(encoder(x))); };  // Back onto the sphere.

  Training training{.name = "tutorial",
                    .parameters = encoder.parameters(),
                    .phases = {{.weights = {1.0}, .steps = 1500}},
                    .batch = 64,
                    .epoch = 25,
                    .rate = 1e-2};
  for (auto* parameter : decoder.parameters()) training.parameters.push_back(parameter);
  training.loss = [&](Shard& shard, std::span<Var<float>> terms) {
    const Var<float> batch = gather(shard.tape, q, draw_rows(shard.tape, shard.random, shard.rows, q.rows()));
    terms[0] = squared_distances(round_trip(batch), batch);
  };
  TrainState state;
  train(training, state, {});

  Tape<float> tape;
  const MatrixF back = round_trip(tape.constant(q)).value.matrix();
  const double error = (back - q).squaredNorm() / 600.0;
  const double linear = core::fit_pca(q, 2).variances.tail(318).sum();  // What two principal components leave.
  claim(error < linear, text("Squared error: ", error, " by the autoencoder, ", linear, " by the best plane."));

  Figure figure(3, 200);
  Outline history;
  for (Index i = 0; i < state.history.rows(); ++i)
    history.emplace_back(state.history(i, 0), std::log10(state.history(i, 1)));
  figure.plot("log10 of the loss", {{0, -3}, {1500, 0}}, "step");
  figure.line(history, blue);
  const Shapes decoded = representation.to_shapes(back, features.poses);
  for (const Index i : {0, 1, 17, 33, 50}) {
    figure.panel(text("drop ", i, ", and from two numbers"), geometry::bounds(shapes[i].all_points()));
    figure.shape(shapes[i], grey);
    figure.shape(decoded[i], orange);
  }
  return figure;
}

int main(int argc, char** argv) { return run_step(argc, argv, step); }
