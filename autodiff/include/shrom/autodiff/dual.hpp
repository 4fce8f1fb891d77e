#pragma once

// Forward-mode derivatives as ordinary operations of the tape. A function that is written for any type of matrix
// gives, on a Dual, a column of its Jacobian; and since that lies on the tape, it can be differentiated again.

#include <shrom/autodiff/operations.hpp>

namespace shrom::autodiff {

/// A value, and its derivative along one direction of the input.
template <class T>
struct Dual {
  Var<T> value;
  Var<T> tangent;

  [[nodiscard]] Index cols() const { return value.cols(); }
};

/// x, changing along its column `coordinate`.
template <class T>
Dual<T> along(Var<T> x, Index coordinate) {
  const Var<T> tangent = x.tape->matrix(x.rows(), x.cols());

  tangent.value.matrix().col(coordinate).setOnes();
  return {x, tangent};
}

/// The Jacobian of f at one row x: outputs x inputs. Clears the tape.
template <class T, class F>
MatrixOf<T> jacobian(Tape<T>& tape, const F& f, const RowOf<T>& x) {
  MatrixOf<T> result;
  for (Index j = 0; j < x.size(); ++j) {
    tape.clear();
    const Var<T> tangent = f(along(tape.constant(x), j)).tangent;
    result.conservativeResize(tangent.cols(), x.size());
    result.col(j) = tangent.value.matrix().row(0).transpose();
  }
  return result;
}

template <class T>
Dual<T> affine(Dual<T> x, const Parameter<T>& weights, const Parameter<Scalar<T>>* bias = nullptr) {
  return {affine(x.value, weights, bias), affine(x.tangent, weights)};
}

template <class T>
void add_product(Dual<T> x, const Parameter<T>& weights, Dual<T> y) {
  add_product(x.value, weights, y.value);
  add_product(x.tangent, weights, y.tangent);
}

template <class T>
Dual<T> dense(Dual<T> x, const Parameter<T>& weights, const Parameter<T>& bias, const Nonlinearity<T>& f) {
  const Dual<T> y = affine(x, weights, &bias);
  return {activate(y.value, f), multiply(activation_slope(y.value, f), y.tangent)};
}

template <class T>
Dual<T> add(Dual<T> x, Dual<T> y) {
  return {add(x.value, y.value), add(x.tangent, y.tangent)};
}

template <class T>
Dual<T> scale(Dual<T> x, Scalar<T> a) {
  return {scale(x.value, a), scale(x.tangent, a)};
}

template <class T>
Dual<T> combine(Scalar<T> a, Dual<T> x, Scalar<T> b, Dual<T> y) {
  return {combine(a, x.value, b, y.value), combine(a, x.tangent, b, y.tangent)};
}

template <class T>
Dual<T> scale_columns(Dual<T> x, const RowOf<T>& factors, const RowOf<T>& offsets) {
  return {scale_columns(x.value, factors, offsets), scale_columns(x.tangent, factors, {})};
}

template <class T>
Dual<T> power(Dual<T> x, Scalar<T> exponent, Scalar<T> floor) {
  return {power(x.value, exponent, floor), multiply(power(x.value, exponent - 1, floor, exponent), x.tangent)};
}

/// The product rule, for an operation that is linear in each of two arguments.
template <class T>
Dual<T> bilinear(Var<T> (*f)(Var<T>, Var<T>), Dual<T> x, Dual<T> y) {
  return {f(x.value, y.value), add(f(x.tangent, y.value), f(x.value, y.tangent))};
}

template <class T>
Dual<T> multiply(Dual<T> x, Dual<T> y) {
  return bilinear<T>(multiply, x, y);
}

template <class T>
Dual<T> row_dots(Dual<T> x, Dual<T> y) {
  return bilinear<T>(row_dots, x, y);
}

template <class T>
Dual<T> scale_rows(Dual<T> x, Dual<T> column) {
  return bilinear<T>(scale_rows, x, column);
}

template <class T>
Dual<T> pair_sums(Dual<T> x) {
  return {pair_sums(x.value), pair_sums(x.tangent)};
}

template <class T>
Dual<T> columns(Dual<T> x, Index begin, Index count) {
  return {columns(x.value, begin, count), columns(x.tangent, begin, count)};
}

template <class T>
Dual<T> beside(Dual<T> x, Dual<T> y) {
  return {beside(x.value, y.value), beside(x.tangent, y.tangent)};
}

/// Each row of a Var or a Dual, scaled to unit length.
template <class V>
V unit_rows(V x) {
  return scale_rows(x, power(row_dots(x, x), -0.5, 1e-20));
}

}  // namespace shrom::autodiff
