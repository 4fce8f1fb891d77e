#include <shrom/nn/mlp.hpp>
#include <shrom/trainer.hpp>

#include "support/catch.hpp"

TEST_CASE("twenty loss terms pull a weight to their weighted mean", "[trainer]") {
  using namespace shrom;
  nn::Parameter<float> weight(MatrixF::Zero(1, 1));
  std::vector<double> weights(20, 1.0);
  weights.back() = 21;
  Training training{.name = "mean",
                    .parameters = {&weight},
                    .phases = {{.weights = weights, .steps = 600}},
                    .batch = 40,
                    .epoch = 100,
                    .rate = 0.5};
  training.loss = [&](Shard& shard, std::span<autodiff::Var<float>> terms) {
    const auto answer = affine(shard.tape.constant(MatrixF::Ones(shard.rows, 1)), weight);
    for (std::size_t t = 0; t < terms.size(); ++t) {
      terms[t] =
          squared_distances(answer, shard.tape.constant(MatrixF::Constant(shard.rows, 1, static_cast<float>(t))));
    }
  };
  TrainState state;
  train(training, state, {}, {});
  CHECK_THAT(weight.value()(0, 0), near((171 + 21 * 19) / 40.0, 0.01));
}
