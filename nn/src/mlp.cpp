#include <shrom/nn/mlp.hpp>

namespace shrom::nn {

template <class T>
Mlp<T>::Mlp(std::span<const Index> widths, Activation kind, core::Random random, double gain) : activation(kind) {
  for (std::size_t i = 0; i + 1 < widths.size(); ++i) {
    MatrixOf<T> weights(widths[i], widths[i + 1]);
    const double reach = gain * std::sqrt(3.0 / static_cast<double>(widths[i]));
    for (Index k = 0; k < weights.size(); ++k) weights.data()[k] = static_cast<T>(random.uniform(-reach, reach));
    Layer<T>& layer = layers.emplace_back();
    layer.weights = Parameter<T>(weights);
    layer.bias = Parameter<T>(MatrixOf<T>::Zero(1, widths[i + 1]));
    if (kind == Activation::prelu && i + 2 < widths.size())
      layer.leak = Parameter<T>(MatrixOf<T>::Constant(1, 1, 0.25));
  }
}

template <class T>
std::vector<Parameter<T>*> Mlp<T>::parameters() {
  std::vector<Parameter<T>*> all;
  for (Layer<T>& layer : layers) all.insert(all.end(), {&layer.weights, &layer.bias, &layer.leak});
  all.push_back(&shortcut);
  std::erase_if(all, [](const Parameter<T>* parameter) { return parameter->value().rows == 0; });
  return all;
}

template struct Mlp<float>;
template struct Mlp<double>;

}  // namespace shrom::nn
