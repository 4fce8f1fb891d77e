#include <shrom/nn/adam.hpp>
#include <shrom/nn/descent.hpp>
#include <shrom/nn/mlp.hpp>
#include <shrom/nn/schedule.hpp>

#include "support/variants.hpp"

using namespace shrom;
using namespace shrom::nn;

// The expected weights are PyTorch's, after five steps at rate 0.05 on Linear(2, 2), PReLU(), Linear(2, 1).
TEST_CASE("Adam and NAdam steps through a PReLU network equal PyTorch's", "[nn]") {
  const bool nesterov = GENERATE(false, true);
  with_every_kernel_variant([&] {
    Mlp<float> network(std::vector<Index>{2, 2, 1}, Activation::prelu, core::Random(0, "test"));
    network.layers[0].weights = Parameter<float>(MatrixF{{0.5F, -1}, {0.25F, 0.75F}});
    network.layers[1].weights = Parameter<float>(MatrixF{{1}, {-0.5F}});
    const MatrixF x{{1, 2}, {-1, 0.5F}, {0.5F, -2}};
    const MatrixF y{{1}, {0}, {-1}};
    Adam adam(network.parameters(), {.nesterov = nesterov});
    std::vector<autodiff::Tape<float>> tapes(3);  // One for each row.
    for (int step = 0; step < 5; ++step) {
      for (Index i = 0; i < 3; ++i) {
        tapes[i].clear(true);
        tapes[i].backward(squared_distances(network(tapes[i].constant(x.row(i))), tapes[i].constant(y.row(i))));
      }
      adam.step(tapes, 0.05);
    }
    const MatrixF weights = nesterov ? MatrixF{{0.29228115F, -0.81507993F}, {0.39651874F, 0.60536122F}}
                                     : MatrixF{{0.25472254F, -0.75370324F}, {0.44501701F, 0.54216778F}};
    CHECK((network.layers[0].weights.value().matrix() - weights).norm() < 1e-5);
    CHECK_THAT(network.layers[0].bias.value()(0, 1), near(nesterov ? -0.16779739 : -0.22711435, 1e-5));
    CHECK_THAT(network.layers[0].leak.value()(0, 0), near(nesterov ? 0.11873160 : 0.04067023, 1e-5));
  });
}

TEST_CASE("descent finds the constrained minimum", "[nn]") {
  const auto loss = [](autodiff::Var<float> x) { return squared_distances(x, x.tape->constant(MatrixF{{1, 5}})); };
  const MatrixF found = descend(MatrixF::Zero(1, 2), loss, 200, 0.2, [](MatrixF& x) { x = x.cwiseMin(2.0F); });
  CHECK((found - MatrixF{{1, 2}}).norm() < 1e-2);
}

TEST_CASE("the stepped schedule has the second paper's rates", "[nn]") {
  const auto rate_in = [](Index epoch) { return 2e-3 * rate_factor(Schedule::stepped, 10 * (epoch - 1), 300); };
  CHECK_THAT(rate_in(14), near(2e-3, 1e-12));
  CHECK_THAT(rate_in(15), near(2e-4, 1e-12));
  CHECK_THAT(rate_in(21), near(1e-5, 1e-12));
  CHECK_THAT(rate_in(26), near(1e-6, 1e-12));
}

TEST_CASE("early stopping counts gains below the threshold as none", "[nn]") {
  EarlyStopping stopping;
  CHECK_FALSE(stopping.should_stop(1.0, 0.1, 2));
  CHECK_FALSE(stopping.should_stop(0.95, 0.1, 2));
  CHECK_FALSE(stopping.should_stop(0.8, 0.1, 2));
  CHECK_FALSE(stopping.should_stop(0.75, 0.1, 2));
  CHECK(stopping.should_stop(0.71, 0.1, 2));
}
