#include <shrom/nn/adam.hpp>
#include <shrom/nn/descent.hpp>
#include <shrom/nn/schedule.hpp>

namespace shrom::nn {

MatrixF descend(MatrixF x, const std::function<autodiff::Var<float>(autodiff::Var<float>)>& loss, Index steps,
                double rate, const std::function<void(MatrixF&)>& constrain) {
  const AdamOptions options{.beta1 = 0.8, .beta2 = 0.95, .epsilon = 1e-12};
  AdamState state;
  MatrixF first = MatrixF::Zero(x.rows(), x.cols());
  MatrixF second = first;
  autodiff::Tape<float> tape;
  for (Index step = 0; step < steps; ++step) {
    tape.clear();
    const autodiff::Var<float> variable = tape.variable(x);
    tape.backward(loss(variable));
    MatrixF next = variable.gradient.matrix();
    core::kernels().adam(advance(state, options, rate * rate_factor(Schedule::cosine, step, steps)), x.data(),
                         first.data(), second.data(), next.data(), x.size());
    x.swap(next);
    constrain(x);
  }
  return x;
}

}  // namespace shrom::nn
