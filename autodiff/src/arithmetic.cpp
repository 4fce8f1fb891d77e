// The operations without parameters, each followed by its adjoint.

#include <shrom/autodiff/operations.hpp>

#include "operands.hpp"

#include <algorithm>

namespace shrom::autodiff {
namespace {

using core::kernels_of;

/// A result of zeros, with a gradient if any argument has one.
template <class T, class... Others>
Var<T> zeros(Index rows, Index cols, const Var<T>& x, const Others&... others) {
  return x.tape->matrix(rows, cols, (x.has_gradient() || ... || others.has_gradient()));
}

/// to += a from, unless `to` is an absent gradient.
template <class T>
void accumulate(T a, Block<T> from, Block<T> to) {
  if (to.data) kernels_of<T>().add_scaled(a, from.data, to.data, to.size());
}

/// The same, with a factor for each row.
template <class T>
void accumulate_rows(T a, Block<T> column, Block<T> from, Block<T> to) {
  if (!to.data) return;
  const auto add_scaled = kernels_of<T>().add_scaled;
  for (Index i = 0; i < to.rows; ++i) add_scaled(a * column(i, 0), from.row(i), to.row(i), to.stride());
}

template <class T>
void accumulate_product(Block<T> x, Block<T> y, Block<T> to) {
  if (to.data) kernels_of<T>().add_elementwise_product(x.data, y.data, to.data, to.size());
}

template <class T>
void accumulate_dots(Block<T> x, Block<T> y, Block<T> column) {
  if (!column.data) return;
  const auto dot = kernels_of<T>().dot;
  for (Index i = 0; i < x.rows; ++i) column(i, 0) += dot(x.row(i), y.row(i), x.stride());
}

/// Adds `count` columns of one block to those of another.
template <class T>
void accumulate_columns(Block<T> from, Index from_column, Block<T> to, Index to_column, Index count) {
  if (!to.data) return;
  const auto add_scaled = kernels_of<T>().add_scaled;
  for (Index i = 0; i < to.rows; ++i) add_scaled(1, from.row(i) + from_column, to.row(i) + to_column, count);
}

}  // namespace

template <class T>
Var<T> add(Var<T> x, Var<T> y) {
  check_alike("add", x, y);
  return combine(1, x, 1, y);
}

template <class T>
Var<T> scale(Var<T> x, Scalar<T> a) {
  const Var<T> y = zeros(x.rows(), x.cols(), x);
  accumulate(a, x.value, y.value);
  x.tape->record(y, [=] { accumulate(a, y.gradient, x.gradient); });
  return y;
}

template <class T>
Var<T> combine(Scalar<T> a, Var<T> x, Scalar<T> b, Var<T> y) {
  check_alike("combine", x, y);
  const Var<T> z = zeros(x.rows(), x.cols(), x, y);
  accumulate(a, x.value, z.value);
  accumulate(b, y.value, z.value);
  x.tape->record(z, [=] {
    accumulate(a, z.gradient, x.gradient);
    accumulate(b, z.gradient, y.gradient);
  });
  return z;
}

template <class T>
Var<T> scale_columns(Var<T> x, const RowOf<T>& factors, const RowOf<T>& offsets) {
  require(factors.size() == x.cols() && (offsets.size() == 0 || offsets.size() == x.cols()),
          "scale_columns: ", x.cols(), " columns cannot have ", factors.size(), " factors and ", offsets.size(),
          " offsets");
  const auto add_scaled_rows = [scale = factors.data()](Block<T> from, Block<T> to) {
    for (Index i = 0; i < to.rows; ++i) kernels_of<T>().add_elementwise_product(from.row(i), scale, to.row(i), to.cols);
  };
  const Var<T> y = zeros(x.rows(), x.cols(), x);
  for (Index i = 0; i < y.rows(); ++i) std::copy_n(offsets.data(), offsets.size(), y.value.row(i));
  add_scaled_rows(x.value, y.value);
  x.tape->record(y, [=] { add_scaled_rows(y.gradient, x.gradient); });
  return y;
}

template <class T>
Var<T> multiply(Var<T> x, Var<T> y) {
  check_alike("multiply", x, y);
  const Var<T> z = zeros(x.rows(), x.cols(), x, y);
  accumulate_product(x.value, y.value, z.value);
  x.tape->record(z, [=] {
    accumulate_product(z.gradient, y.value, x.gradient);
    accumulate_product(z.gradient, x.value, y.gradient);
  });
  return z;
}

template <class T>
Var<T> power(Var<T> x, Scalar<T> exponent, Scalar<T> floor, Scalar<T> factor) {
  const Var<T> y = x.tape->matrix(x.rows(), x.cols(), x.has_gradient());
  const auto base = [=] { return x.value.matrix().array() + floor; };
  if (exponent == T(-0.5)) {  // Roots are several times faster than pow.
    y.value.matrix() = factor / base().sqrt();
  } else if (exponent == T(-0.25)) {
    y.value.matrix() = factor / base().sqrt().sqrt();
  } else {
    y.value.matrix() = base().unaryExpr([=](T value) { return factor * std::pow(value, exponent); });
  }
  x.tape->record(y, [=] {
    x.gradient.matrix().array() += exponent * y.gradient.matrix().array() * y.value.matrix().array() / base();
  });
  return y;
}

template <class T>
Var<T> row_dots(Var<T> x, Var<T> y) {
  check_alike("row_dots", x, y);
  const Var<T> dots = zeros(x.rows(), 1, x, y);
  accumulate_dots(x.value, y.value, dots.value);
  x.tape->record(dots, [=] {
    accumulate_rows<T>(1, dots.gradient, y.value, x.gradient);
    accumulate_rows<T>(1, dots.gradient, x.value, y.gradient);
  });
  return dots;
}

template <class T>
Var<T> scale_rows(Var<T> x, Var<T> column) {
  check_sizes(column.rows() == x.rows() && column.cols() == 1, "scale_rows", x.value, column.value);
  const Var<T> y = zeros(x.rows(), x.cols(), x, column);
  accumulate_rows<T>(1, column.value, x.value, y.value);
  x.tape->record(y, [=] {
    accumulate_rows<T>(1, column.value, y.gradient, x.gradient);
    accumulate_dots(y.gradient, x.value, column.gradient);
  });
  return y;
}

template <class T>
Var<T> pair_sums(Var<T> x) {
  require(x.cols() % 2 == 0, "pair_sums: ", x.cols(), " columns make no pairs");
  const auto add_sums = [](Block<T> from, Block<T> to) {
    for (Index i = 0; i < to.size(); i += 2) {
      const T both = from.data[i] + from.data[i + 1];
      to.data[i] += both;
      to.data[i + 1] += both;
    }
  };
  const Var<T> y = zeros(x.rows(), x.cols(), x);
  add_sums(x.value, y.value);
  x.tape->record(y, [=] { add_sums(y.gradient, x.gradient); });
  return y;
}

template <class T>
Var<T> rows(Var<T> x, Index begin, Index count) {
  require(begin >= 0 && count >= 0 && begin + count <= x.rows(), "rows: ", x.rows(), " rows have no ", count, " from ",
          begin, " on");
  return {x.tape,
          {x.value.row(begin), count, x.cols()},
          {x.has_gradient() ? x.gradient.row(begin) : nullptr, count, x.cols()}};
}

template <class T>
Var<T> columns(Var<T> x, Index begin, Index count) {
  require(begin >= 0 && count >= 0 && begin + count <= x.cols(), "columns: ", x.cols(), " columns have no ", count,
          " from ", begin, " on");
  if (count == x.cols()) return x;
  const Var<T> y = zeros(x.rows(), count, x);
  accumulate_columns(x.value, begin, y.value, 0, count);
  x.tape->record(y, [=] { accumulate_columns(y.gradient, 0, x.gradient, begin, count); });
  return y;
}

template <class T>
Var<T> beside(Var<T> x, Var<T> y) {
  check_sizes(x.rows() == y.rows(), "beside", x.value, y.value);
  const Var<T> z = zeros(x.rows(), x.cols() + y.cols(), x, y);
  accumulate_columns(x.value, 0, z.value, 0, x.cols());
  accumulate_columns(y.value, 0, z.value, x.cols(), y.cols());
  x.tape->record(z, [=] {
    accumulate_columns(z.gradient, 0, x.gradient, 0, x.cols());
    accumulate_columns(z.gradient, x.cols(), y.gradient, 0, y.cols());
  });
  return z;
}

template <class T>
Var<T> sum(Var<T> x) {
  const Var<T> total = zeros(1, 1, x);
  total.value(0, 0) = x.value.matrix().sum();
  x.tape->record(total, [=] { x.gradient.matrix().array() += total.gradient(0, 0); });
  return total;
}

template <class T>
Var<T> squared_distances(Var<T> x, Var<T> y) {
  check_alike("squared_distances", x, y);
  const Var<T> distances = zeros(x.rows(), 1, x, y);
  for (Index i = 0; i < x.rows(); ++i) {
    distances.value(i, 0) = kernels_of<T>().squared_distance(x.value.row(i), y.value.row(i), x.value.stride());
  }
  x.tape->record(distances, [=] {
    for (const auto& [own, other] : {std::pair(x, y), std::pair(y, x)}) {
      accumulate_rows<T>(2, distances.gradient, own.value, own.gradient);
      accumulate_rows<T>(-2, distances.gradient, other.value, own.gradient);
    }
  });
  return distances;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define SHROM_INSTANTIATE(T)                                               \
  template Var<T> add(Var<T>, Var<T>);                                     \
  template Var<T> scale<T>(Var<T>, T);                                     \
  template Var<T> combine<T>(T, Var<T>, T, Var<T>);                        \
  template Var<T> scale_columns(Var<T>, const RowOf<T>&, const RowOf<T>&); \
  template Var<T> multiply(Var<T>, Var<T>);                                \
  template Var<T> power<T>(Var<T>, T, T, T);                               \
  template Var<T> row_dots(Var<T>, Var<T>);                                \
  template Var<T> scale_rows(Var<T>, Var<T>);                              \
  template Var<T> pair_sums(Var<T>);                                       \
  template Var<T> rows(Var<T>, Index, Index);                              \
  template Var<T> columns(Var<T>, Index, Index);                           \
  template Var<T> beside(Var<T>, Var<T>);                                  \
  template Var<T> sum(Var<T>);                                             \
  template Var<T> squared_distances(Var<T>, Var<T>);
// NOLINTEND(bugprone-macro-parentheses)
SHROM_INSTANTIATE(float)
SHROM_INSTANTIATE(double)

}  // namespace shrom::autodiff
