#pragma once

#include <shrom/autodiff/dual.hpp>
#include <shrom/core/random.hpp>

namespace shrom::nn {

using autodiff::Activation;
using autodiff::Parameter;

/// Which units to drop in one pass. The default drops none.
struct Dropout {
  double rate = 0.0;
  core::Random* random = nullptr;

  /// A fresh mask for one layer.
  [[nodiscard]] core::DropoutMask draw() const {
    if (rate <= 0.0) return {};
    return {static_cast<std::uint32_t>(random->bits()), static_cast<std::uint32_t>(rate * 0x1p32)};
  }
};

template <class T>
struct Layer {
  Parameter<T> weights;  ///< Inputs x outputs.
  Parameter<T> bias;
  Parameter<T> leak;  ///< Of the PReLU after this layer; empty otherwise.
};

/// A fully connected network, with an activation after every layer but the last.
template <class T>
struct Mlp {
  std::vector<Layer<T>> layers;
  Activation activation = Activation::relu;
  Parameter<T> shortcut;  ///< A linear map from input to output, added to the layers' result; or empty.

  Mlp() = default;
  /// Random weights of variance gain^2 / inputs, and zero biases. `widths` runs from input to output.
  Mlp(std::span<const Index> widths, Activation kind, core::Random random, double gain = 1.0);

  [[nodiscard]] Index inputs() const { return layers.front().weights.value().rows; }
  [[nodiscard]] Index outputs() const { return layers.back().weights.value().cols; }
  /// All that can be learned, in a fixed order.
  [[nodiscard]] std::vector<Parameter<T>*> parameters();

  /// The network applied to each row of a Var or a Dual.
  template <class V>
  V operator()(V x, const Dropout& dropout = {}) const {
    V y = x;
    for (const Layer<T>& layer : std::span(layers).first(layers.size() - 1)) {
      y = dense(y, layer.weights, layer.bias,
                {activation, activation == Activation::prelu ? &layer.leak : nullptr, dropout.draw()});
    }
    y = affine(y, layers.back().weights, &layers.back().bias);
    if (shortcut.value().rows > 0) add_product(x, shortcut, y);
    return y;
  }
};

}  // namespace shrom::nn
