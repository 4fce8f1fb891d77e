// The operations with parameters.

#include <shrom/autodiff/operations.hpp>

namespace shrom::autodiff {
namespace {

/// Writes f(x) and f'(x).
template <class T>
void evaluate(const Nonlinearity<T>& f, Block<T> x, Block<T> y, Block<T> slope) {
  const auto& kernels = core::kernels_of<T>();
  if (f.activation == Activation::silu) return kernels.silu(x.data, f.dropout, y.data, slope.data, x.size());
  kernels.rectify(x.data, f.leak ? f.leak->value()(0, 0) : T(0), f.dropout, y.data, slope.data, x.size());
}

/// The factor by which dropout scales each element: 0 or 1 / (1 - rate).
template <class T>
Block<T> dropout_factors(const Nonlinearity<T>& f, const Var<T>& x) {
  const Block<T> factors = x.tape->matrix(x.rows(), x.cols()).value;
  const Block<T> unused = x.tape->matrix(x.rows(), x.cols()).value;
  core::kernels_of<T>().rectify(x.value.data, 1, f.dropout, unused.data, factors.data, factors.size());
  return factors;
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
  // to = start + from W.
  const auto product = [](Block<T> from, Block<const T> w, const T* start, Index start_stride, Block<T> to) {
    const core::Factors<T> factors{from.data, from.stride(), 1, w.data, w.stride(), w.rows};
    core::kernels_of<T>().gemm({&factors, 1, to.rows, to.stride(), start, start_stride, to.data, to.stride()});
  };
  Tape<T>& tape = *x.tape;
  const Var<T> y = tape.matrix(x.rows(), weights.value().cols, x.has_gradient() || tape.learning());
  product(x.value, weights.value(), bias ? bias->value().data : nullptr, 0, y.value);

  tape.note_use(weights, x.value, y.gradient);
  if (bias) tape.note_use(*bias, {}, y.gradient);
  if (x.has_gradient()) {
    tape.record(
        y, [=, w = weights.transposed()] { product(y.gradient, w, x.gradient.data, x.gradient.stride(), x.gradient); });
  }
  return y;
}

template <class T>
Var<T> activate(Var<T> x, const Nonlinearity<T>& f) {
  const Var<T> y = x.tape->matrix(x.rows(), x.cols(), x.has_gradient());
  const Block<T> slope = x.tape->matrix(x.rows(), x.cols()).value;
  evaluate(f, x.value, y.value, slope);
  x.tape->record(
      y, [=] { core::kernels_of<T>().add_product(y.gradient.data, slope.data, x.gradient.data, slope.size()); });
  if (y.has_gradient()) record_leak(f, x, y, [](T value) { return value; });
  return y;
}

template <class T>
Var<T> activation_slope(Var<T> x, const Nonlinearity<T>& f) {
  const Var<T> y = x.tape->matrix(x.rows(), x.cols(), x.has_gradient());
  evaluate(f, x.value, x.tape->matrix(x.rows(), x.cols()).value, y.value);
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

template Var<float> affine(Var<float>, const Parameter<float>&, const Parameter<float>*);
template Var<double> affine(Var<double>, const Parameter<double>&, const Parameter<double>*);
template Var<float> activate(Var<float>, const Nonlinearity<float>&);
template Var<double> activate(Var<double>, const Nonlinearity<double>&);
template Var<float> activation_slope(Var<float>, const Nonlinearity<float>&);
template Var<double> activation_slope(Var<double>, const Nonlinearity<double>&);

}  // namespace shrom::autodiff
