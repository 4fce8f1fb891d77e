#pragma once

// The operations of the tape, for float and double. Arguments must be on one tape. If their sizes do not fit, an
// operation throws InputError, with its name and both sizes.

#include <shrom/autodiff/tape.hpp>

namespace shrom::autodiff {

template <class T>
using Scalar = std::type_identity_t<T>;

/// x W + b, where b is one row, or null for none.
template <class T>
Var<T> affine(Var<T> x, const Parameter<T>& weights, const Parameter<Scalar<T>>* bias = nullptr);

/// Adds x W to y, in place. y must be the result of `affine`, have a gradient if x has, and not have been used yet.
template <class T>
void add_product(Var<T> x, const Parameter<T>& weights, Var<T> y);

enum class Activation { relu, silu, prelu };
inline constexpr const char* activation_names = "relu|silu|prelu";

/// An activation followed by dropout. PReLU's slope for negative x is the 1 x 1 parameter `leak`.
template <class T>
struct Nonlinearity {
  Activation activation = Activation::relu;
  const Parameter<T>* leak = nullptr;
  core::DropoutMask dropout;
};

template <class T>
Var<T> activate(Var<T> x, const Nonlinearity<T>& f);
/// activate(affine(x)), in half the memory.
template <class T>
Var<T> dense(Var<T> x, const Parameter<T>& weights, const Parameter<T>& bias, const Nonlinearity<T>& f);

/// f'(x), which can itself be differentiated.
template <class T>
Var<T> activation_slope(Var<T> x, const Nonlinearity<T>& f);

/// x + y.
template <class T>
Var<T> add(Var<T> x, Var<T> y);
/// a x.
template <class T>
Var<T> scale(Var<T> x, Scalar<T> a);
/// a x + b y.
template <class T>
Var<T> combine(Scalar<T> a, Var<T> x, Scalar<T> b, Var<T> y);
/// x times `factors` plus `offsets` (or none), one of each for a column. `factors` must last until backward().
template <class T>
Var<T> scale_columns(Var<T> x, const RowOf<T>& factors, const RowOf<T>& offsets);
/// Element by element.
template <class T>
Var<T> multiply(Var<T> x, Var<T> y);
/// factor (x + floor)^exponent, element by element.
template <class T>
Var<T> power(Var<T> x, Scalar<T> exponent, Scalar<T> floor, Scalar<T> factor = 1);

/// A column with the dot product of each row of x with the same row of y.
template <class T>
Var<T> row_dots(Var<T> x, Var<T> y);
/// Each row of x times its element of a column.
template <class T>
Var<T> scale_rows(Var<T> x, Var<T> column);
/// Replaces columns 2i and 2i + 1 by their sum, both.
template <class T>
Var<T> pair_sums(Var<T> x);

/// Some rows. They share x's memory, so this costs nothing.
template <class T>
Var<T> rows(Var<T> x, Index begin, Index count);
template <class T>
Var<T> columns(Var<T> x, Index begin, Index count);
/// The columns of x, then those of y.
template <class T>
Var<T> beside(Var<T> x, Var<T> y);

/// The 1 x 1 sum of all elements.
template <class T>
Var<T> sum(Var<T> x);
/// A column with the squared distance between each row of x and the same row of y.
template <class T>
Var<T> squared_distances(Var<T> x, Var<T> y);

}  // namespace shrom::autodiff
