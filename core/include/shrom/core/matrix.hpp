#pragma once

#include <shrom/core/index.hpp>

#include <Eigen/Core>

#include <span>

namespace shrom {

/// One sample a row. Unaligned, so that a host compiled with other flags can free what the library returns.
template <class T, int Columns = Eigen::Dynamic>
using MatrixOf = Eigen::Matrix<T, Eigen::Dynamic, Columns, Eigen::RowMajor | Eigen::DontAlign>;
template <class T>
using RowOf = Eigen::Matrix<T, 1, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;
template <class T>
using ViewOf = Eigen::Ref<const MatrixOf<T>>;

using Matrix = MatrixOf<double>;
using MatrixF = MatrixOf<float>;
using MatrixView = ViewOf<double>;
using MatrixViewF = ViewOf<float>;
using Row = RowOf<double>;
using RowF = RowOf<float>;

/// A row of a matrix, borrowed.
template <class M>
[[nodiscard]] auto row_span(M& matrix, Index row) {
  return std::span(matrix.data() + row * matrix.outerStride(), static_cast<std::size_t>(matrix.cols()));
}

/// A span as an Eigen row, for arithmetic.
template <class T>
[[nodiscard]] auto as_row(std::span<T> values) {
  using Plain = RowOf<std::remove_const_t<T>>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Plain, Plain>>(values.data(), std::ssize(values));
}

/// A copy of the listed rows, in the listed order.
template <class M>
[[nodiscard]] MatrixOf<typename M::Scalar> select_rows(const M& matrix, std::span<const Index> rows) {
  MatrixOf<typename M::Scalar> selected(std::ssize(rows), matrix.cols());
  for (Index i = 0; i < selected.rows(); ++i) selected.row(i) = matrix.row(rows[i]);
  return selected;
}

}  // namespace shrom
