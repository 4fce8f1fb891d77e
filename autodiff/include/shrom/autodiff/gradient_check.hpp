#pragma once

#include <shrom/autodiff/tape.hpp>

#include <functional>

namespace shrom::autodiff {

/// A computation whose result is summed into one number. It must give the same result each time.
using Differentiable = std::function<Var<double>(Tape<double>&, std::span<const Var<double>> inputs)>;

struct GradientCheck {
  double error = 0.0;    ///< The largest difference, over the largest gradient.
  double largest = 0.0;  ///< The largest gradient. If it is 0, nothing was checked.
};

/// Compares the tape's gradient with central differences, for every element of the inputs and of the parameters.
/// The parameters are changed meanwhile, and restored.
[[nodiscard]] GradientCheck check_gradient(const Differentiable& f, std::vector<Matrix> inputs,
                                           std::span<Parameter<double>* const> parameters = {}, double step = 1e-6);

}  // namespace shrom::autodiff
