#include <shrom/core/parallel.hpp>
#include <shrom/nn/adam.hpp>

namespace shrom::nn {

Adam::Adam(std::vector<autodiff::Parameter<float>*> parameters, const AdamOptions& options)
    : parameters_(std::move(parameters)), options_(options) {
  for (std::size_t p = 0; p < parameters_.size(); ++p) {
    const auto value = parameters_[p]->value();
    state_.first.emplace_back(value.rows, value.cols);
    state_.second.emplace_back(value.rows, value.cols);
    const Index rows = core::padded(4096 / value.stride() + 1);
    for (Index begin = 0; begin < value.rows; begin += rows)
      tiles_.push_back({p, begin, std::min(value.rows, begin + rows)});
  }
}

core::AdamStep advance(AdamState& state, const AdamOptions& options, double rate) {
  const auto t = static_cast<double>(++state.steps);
  double momentum_rate = rate / (1 - std::pow(options.beta1, t));
  double gradient_rate = 0.0;
  if (options.nesterov) {
    const auto momentum = [&](double step) { return options.beta1 * (1 - 0.5 * std::pow(0.96, 0.004 * step)); };
    state.momentum_product *= momentum(t);
    momentum_rate = rate * momentum(t + 1) / (1 - state.momentum_product * momentum(t + 1));
    gradient_rate = rate * (1 - momentum(t)) / (1 - state.momentum_product);
  }
  return {.beta1 = static_cast<float>(options.beta1),
          .beta2 = static_cast<float>(options.beta2),
          .momentum_rate = static_cast<float>(momentum_rate),
          .gradient_rate = static_cast<float>(gradient_rate),
          .v_scale = static_cast<float>(1 / (1 - std::pow(options.beta2, t))),
          .epsilon = static_cast<float>(options.epsilon),
          .keep = static_cast<float>(1 - rate * options.weight_decay)};
}

void Adam::step(std::span<const autodiff::Tape<float>> tapes, double rate, int threads) {
  const core::AdamStep step = advance(state_, options_, rate);
  core::parallel_for(std::ssize(tiles_), threads, [&](Index t) {
    Tile& tile = tiles_[t];
    autodiff::Parameter<float>& parameter = *parameters_[tile.parameter];
    core::Block<float> work{nullptr, tile.end - tile.begin, parameter.value().cols};
    work.data = core::thread_scratch<float>(work.size());
    autodiff::gather_gradient(tapes, parameter, tile.begin, tile.end, work, tile.terms);
    float* const weights = parameter.value().row(tile.begin);
    core::kernels().adam(step, weights, state_.first[tile.parameter].block().row(tile.begin),
                         state_.second[tile.parameter].block().row(tile.begin), work.data, work.size());
    // Every core has read these lines. One copy takes them back several times faster than stores one by one do.
    std::copy_n(work.data, work.size(), weights);
  });
}

}  // namespace shrom::nn
