// The operations with parameters.

#include <shrom/autodiff/operations.hpp>

#include "operands.hpp"

namespace shrom::autodiff {
namespace {

/// Replaces x by f(x), and returns f'(x).
template <class T>
Block<T> evaluate(const Nonlinearity<T>& f, const Var<T>& x) {
  if (f.leak)
    check_sizes(f.leak->value().rows == 1 && f.leak->value().cols == 1, "PReLU's leak", x.value, f.leak->value());
  const auto& kernels = core::kernels_of<T>();
  const Block<T> slope = x.tape->matrix(x.rows(), x.cols()).value;
  if (f.activation == Activation::silu) {
    kernels.silu(x.value.data, f.dropout, slope.data, slope.size());
  } else {
    kernels.rectify(x.value.data, f.leak ? f.leak->value()(0, 0) : T(0), f.dropout, slope.data, slope.size());
  }
  return slope;
}

/// The factor by which dropout scales each element: 0 or 1 / (1 - rate).
template <class T>
Block<T> dropout_factors(const Nonlinearity<T>& f, const Var<T>& x) {
  const Var<T> ones = x.tape->matrix(x.rows(), x.cols());
  std::fill_n(ones.value.data, ones.value.size(), T(1));
  return evaluate({.dropout = f.dropout}, ones);
}

/// dx += dy W'. The kernel reads its right factor by rows, so this is computed as (W dy')': a shard's gradients are
/// smaller than the weights, and quicker to transpose.
template <class T>
void add_transposed_product(Block<T> dy, Block<const T> w, Block<T> dx) {
  const auto& kernels = core::kernels_of<T>();
  const Index samples = core::padded(dy.rows);
  T* const turned = core::thread_scratch<T>((dy.cols + dx.cols) * samples);
  T* const result = turned + dy.cols * samples;
  kernels.transpose(dy.data, dy.stride(), dy.rows, dy.cols, turned, samples);
  const core::Factors<T> factors{w.data, w.stride(), 1, turned, samples, w.cols};
  kernels.gemm({&factors, 1, w.rows, samples, nullptr, 0, result, samples});
  kernels.add_transposed(result, samples, dx.cols, dx.rows, dx.data, dx.stride());
}

/// The adjoint of y = x W + anything else.
template <class T>
void record_product(Var<T> x, const Parameter<T>& weights, Var<T> y) {
  x.tape->note_use(weights, x.value, y.gradient);
  if (x.has_gradient())
    x.tape->record(y, [=, w = weights.value()] { add_transposed_product(y.gradient, w, x.gradient); });
}

/// Makes the gradient of PReLU's leak the sum of dy times by_leak(x), over the negative x.
template <class T, class ByLeak>
void record_leak(const Nonlinearity<T>& f, const Var<T>& x, const Var<T>& y, ByLeak by_leak) {
  if (f.leak == nullptr || !x.tape->learning()) return;
  const Block<T> total = x.tape->matrix(1, 1).value;
  const Block<T> kept = dropout_factors(f, x);
  x.tape->note_use(*f.leak, {}, total);
  x.tape->record(y, [=] {
    for (Index i = 0; i < kept.size(); ++i) kept.data[i] *= x.value.data[i] > 0 ? T(0) : by_leak(x.value.data[i]);
    total(0, 0) = core::kernels_of<T>().dot(kept.data, y.gradient.data, kept.size());
  });
}

}  // namespace

template <class T>
Var<T> affine(Var<T> x, const Parameter<T>& weights, const Parameter<Scalar<T>>* bias) {
  const Block<const T> w = weights.value();
  check_sizes(x.cols() == w.rows, "affine", x.value, w);
  if (bias) check_sizes(bias->value().rows == 1 && bias->value().cols == w.cols, "affine's bias", w, bias->value());
  const Var<T> y = x.tape->matrix(x.rows(), weights.value().cols, x.has_gradient() || x.tape->learning());
  core::multiply<T>(x.value.matrix(), w, y.value, {.data = bias ? bias->value().data : nullptr, .stride = 0});
  record_product(x, weights, y);
  if (bias) x.tape->note_use(*bias, {}, y.gradient);
  return y;
}

template <class T>
void add_product(Var<T> x, const Parameter<T>& weights, Var<T> y) {
  check_sizes(x.cols() == weights.value().rows, "add_product", x.value, weights.value());
  check_sizes(y.rows() == x.rows() && y.cols() == weights.value().cols, "add_product", y.value, weights.value());
  require(y.has_gradient() || !x.has_gradient(), "add_product: y needs a gradient, since x has one");
  core::multiply<T>(x.value.matrix(), weights.value(), y.value, {.data = y.value.data, .stride = y.value.stride()});
  record_product(x, weights, y);
}

template <class T>
Var<T> activate(Var<T> x, const Nonlinearity<T>& f) {
  const Var<T> y = x.tape->matrix(x.rows(), x.cols(), x.has_gradient());
  std::copy_n(x.value.data, x.value.size(), y.value.data);
  const Block<T> slope = evaluate(f, y);
  x.tape->record(y, [=] {
    core::kernels_of<T>().add_elementwise_product(y.gradient.data, slope.data, x.gradient.data, slope.size());
  });
  if (y.has_gradient()) record_leak(f, x, y, [](T value) { return value; });
  return y;
}

template <class T>
Var<T> dense(Var<T> x, const Parameter<T>& weights, const Parameter<T>& bias, const Nonlinearity<T>& f) {
  const Var<T> y = affine(x, weights, &bias);
  if (f.leak != nullptr) return activate(y, f);  // The leak's gradient needs y as it is.
  const Block<T> slope = evaluate(f, y);
  x.tape->record(y, [=] { core::kernels_of<T>().multiply_by(slope.data, y.gradient.data, slope.size()); });
  return y;
}

template <class T>
Var<T> activation_slope(Var<T> x, const Nonlinearity<T>& f) {
  Var<T> y = x.tape->matrix(x.rows(), x.cols(), x.has_gradient());
  std::copy_n(x.value.data, x.value.size(), y.value.data);
  y.value = evaluate(f, y);
  for (Index i = 0; i < y.rows(); ++i) std::fill(y.value.row(i) + y.cols(), y.value.row(i + 1), T(0));
  if (!y.has_gradient()) return y;
  record_leak(f, x, y, [](T /*value*/) { return T(1); });
  if (f.activation != Activation::silu) return y;  // The others are straight on both sides of 0.

  x.tape->record(y, [=, kept = dropout_factors(f, x)] {
    for (Index i = 0; i < kept.size(); ++i) {
      const T value = x.value.data[i];
      const T sigmoid = 1 / (1 + std::exp(-value));
      x.gradient.data[i] +=
          y.gradient.data[i] * kept.data[i] * sigmoid * (1 - sigmoid) * (2 + value * (1 - 2 * sigmoid));
    }
  });
  return y;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define SHROM_INSTANTIATE_LAYERS(T)                                                                \
  template Var<T> affine(Var<T>, const Parameter<T>&, const Parameter<T>*);                        \
  template void add_product(Var<T>, const Parameter<T>&, Var<T>);                                  \
  template Var<T> activate(Var<T>, const Nonlinearity<T>&);                                        \
  template Var<T> dense(Var<T>, const Parameter<T>&, const Parameter<T>&, const Nonlinearity<T>&); \
  template Var<T> activation_slope(Var<T>, const Nonlinearity<T>&);
// NOLINTEND(bugprone-macro-parentheses)
SHROM_INSTANTIATE_LAYERS(float)
SHROM_INSTANTIATE_LAYERS(double)

}  // namespace shrom::autodiff
