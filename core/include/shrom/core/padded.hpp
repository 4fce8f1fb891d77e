#pragma once

#include <shrom/core/kernels.hpp>
#include <shrom/core/matrix.hpp>

#include <new>
#include <vector>

namespace shrom::core {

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

/// Memory for a step of work that calls nothing else which takes it. Each thread has its own, which stays in its cache.
template <class T>
[[nodiscard]] T* thread_scratch(Index count) {
  thread_local LineVector<T> memory;
  if (std::ssize(memory) < count) memory.resize(count);
  return memory.data();
}

/// A borrowed matrix in the kernels' layout: rows are padded with zeros to whole vectors.
template <class T>
struct Block {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;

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

/// C = A B on the calling thread, through the kernels. A may have any row stride.
template <class T>
void multiply(const ViewOf<T>& a, Block<const T> b, Block<T> c) {
  const Factors<T> factors{a.data(), a.outerStride(), 1, b.data, b.stride(), a.cols()};
  kernels_of<T>().gemm({&factors, 1, a.rows(), c.stride(), nullptr, 0, c.data, c.stride()});
}

}  // namespace shrom::core
