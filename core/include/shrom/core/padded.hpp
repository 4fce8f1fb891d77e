#pragma once

#include <shrom/core/error.hpp>
#include <shrom/core/kernels.hpp>
#include <shrom/core/matrix.hpp>

#include <new>
#include <vector>

namespace shrom::core {

/// The count, rounded up to a multiple of row_padding.
[[nodiscard]] constexpr Index padded(Index count) { return (count + row_padding - 1) / row_padding * row_padding; }

/// Allocates on cache lines, so that vectors load whole and threads share no line.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};

  LineAllocator() = default;
  template <class U>
  LineAllocator(const LineAllocator<U>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), line)); }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, line); }
  bool operator==(const LineAllocator&) const = default;
};

template <class T>
using LineVector = std::vector<T, LineAllocator<T>>;

/// Scratch memory that belongs to the calling thread, and so stays in its cache. Every call on a thread returns the
/// same memory, so its user must not call anything else that uses it.
template <class T>
[[nodiscard]] T* thread_scratch(Index count) {
  thread_local LineVector<T> memory;
  if (std::ssize(memory) < count) memory.resize(count);
  return memory.data();
}

/// A borrowed matrix in the kernels' layout: rows are padded with zeros to whole vectors.
template <class T>
struct Block {
  T* data = nullptr;  ///< The first element. Row i begins i * stride() elements later.
  Index rows = 0;     ///< The number of rows.
  Index cols = 0;     ///< The number of columns, without the padding.

  [[nodiscard]] Index stride() const { return padded(cols); }
  [[nodiscard]] Index size() const { return rows * stride(); }  ///< With the padding.
  [[nodiscard]] T* row(Index i) const { return data + i * stride(); }
  [[nodiscard]] std::span<T> span(Index i) const { return {row(i), static_cast<std::size_t>(cols)}; }
  [[nodiscard]] T& operator()(Index i, Index j) const { return row(i)[j]; }
  /// As an Eigen matrix, without the padding.
  [[nodiscard]] auto matrix() const {
    using Plain = MatrixOf<std::remove_const_t<T>>;
    using Mapped = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
    return Eigen::Map<Mapped, 0, Eigen::OuterStride<>>(data, rows, cols, Eigen::OuterStride<>(stride()));
  }
};

/// The owner of a Block. It starts as zeros.
template <class T>
class Padded {
 public:
  Padded() = default;
  Padded(Index rows, Index cols) : rows_(rows), cols_(cols), values_(rows * padded(cols)) {}
  explicit Padded(const ViewOf<T>& matrix) : Padded(matrix.rows(), matrix.cols()) { block().matrix() = matrix; }

  [[nodiscard]] Block<T> block() { return {values_.data(), rows_, cols_}; }
  [[nodiscard]] Block<const T> block() const { return {values_.data(), rows_, cols_}; }

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  LineVector<T> values_;
};

/// What a product is added to.
template <class T>
struct Addend {
  const T* data = nullptr;  ///< Padded rows, which may be the result's own, or null for zero.
  Index stride = 0;         ///< From one row to the next. With 0, one row is added to all, as a bias is.
};

/// C = addend + A B on the calling thread, through the kernels. A may have any row stride. If C has more rows than A,
/// the rest are left as they are; if it has fewer columns than B, it takes the leading ones. Throws InputError for any
/// other mismatch of sizes.
template <class T>
void multiply(const ViewOf<T>& a, Block<const T> b, Block<T> c, Addend<T> addend = {}) {
  require_fit(a.cols() == b.rows, "matrix product", a.rows(), a.cols(), b.rows, b.cols);
  require_fit(c.rows >= a.rows() && c.cols <= b.cols, "storing a matrix product", a.rows(), b.cols, c.rows, c.cols);
  const Factors<T> factors{.a = a.data(),
                           .a_row_stride = a.outerStride(),
                           .a_column_stride = 1,
                           .b = b.data,
                           .b_stride = b.stride(),
                           .depth = a.cols()};
  kernels_of<T>().gemm({.factors = &factors,
                        .count = 1,
                        .m = a.rows(),
                        .n = c.stride(),
                        .start = addend.data,
                        .start_stride = addend.stride,
                        .c = c.data,
                        .c_stride = c.stride()});
}

}  // namespace shrom::core
