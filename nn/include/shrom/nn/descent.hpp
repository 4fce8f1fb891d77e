#pragma once

#include <shrom/autodiff/tape.hpp>

#include <functional>

namespace shrom::nn {

/// Minimises the sum of loss(x) over x itself rather than over any weights, by Adam with a cosine schedule.
/// `constrain` moves x back to where it may be, after each step.
[[nodiscard]] MatrixF descend(MatrixF x, const std::function<autodiff::Var<float>(autodiff::Var<float>)>& loss,
                              Index steps, double rate, const std::function<void(MatrixF&)>& constrain);

}  // namespace shrom::nn
