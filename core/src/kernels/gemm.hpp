#pragma once

// Matrix products and transposes.

#include "vector.hpp"

#include <utility>

namespace shrom::core {
namespace {

/// Computes Rows x Vectors vectors of C, at row i and column j, in registers.
template <class T, int Rows, int Vectors>
inline void gemm_tile(const Gemm<T>& job, Index i, Index j) {
  Vector<T> sums[Rows][Vectors];
#pragma GCC unroll 8
  for (int r = 0; r < Rows; ++r) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) {
      sums[r][v] = job.start ? load(job.start + (i + r) * job.start_stride + j + v * lanes<T>) : Vector<T>{};
    }
  }
  for (Index term = 0; term < job.count; ++term) {
    const Factors<T> f = job.factors[term];
    const T* a = f.a + i * f.a_row_stride;
    const T* b = f.b + j;
    for (Index k = 0; k < f.depth; ++k, a += f.a_column_stride, b += f.b_stride) {
#pragma GCC unroll 8
      for (int r = 0; r < Rows; ++r) {
#pragma GCC unroll 8
        for (int v = 0; v < Vectors; ++v) sums[r][v] += a[r * f.a_row_stride] * load(b + v * lanes<T>);
      }
    }
  }
  T* const c = job.c + i * job.c_stride + j;
  const Index stride = job.c_stride;
#pragma GCC unroll 8
  for (int r = 0; r < Rows; ++r) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) store(c + r * stride + v * lanes<T>, sums[r][v]);
  }
}

/// Rows [begin, end), a multiple of Rows, from column j on: panels as wide as fit, then narrower ones.
template <class T, int Rows, int Vectors>
void gemm_panels(const Gemm<T>& job, Index begin, Index end, Index j) {
  constexpr Index width = Vectors * lanes<T>;
  // Four vectors left are better done as two and two than as three and one.
  for (; j + width <= job.n && (Vectors != 3 || job.n - j != 4 * lanes<T>); j += width) {
    for (Index i = begin; i < end; i += Rows) gemm_tile<T, Rows, Vectors>(job, i, j);
  }
  if constexpr (Vectors > 1) gemm_panels<T, Rows, (Vectors + 1) / 2>(job, begin, end, j);
}

template <class T>
void gemm(const Gemm<T>& job) {
  constexpr int tall = SHROM_VECTOR_REGISTERS / 4;  // Three vectors a row leave a quarter of the registers for loads.
  constexpr Index band = 64;                        // Rows of A that stay in the cache while B passes.
  const Index whole = job.m / tall * tall;
  for (Index i = 0; i < whole; i += band) {
    const Index end = i + band < whole ? i + band : whole;
    gemm_panels<T, tall, 3>(job, i, end, 0);
  }
  // The rows that are left go one at a time, so each has registers for a wider panel.
  gemm_panels<T, 1, 8>(job, whole, job.m, 0);
}

/// Alternates the elements of a and b, from element First on.
template <class T, int First, int... Lane>
inline Vector<T> interleave(Vector<T> a, Vector<T> b, std::integer_sequence<int, Lane...> /*lanes*/) {
  return Vector<T>{(Lane % 2 == 0 ? a[First + Lane / 2] : b[First + Lane / 2])...};
}

/// Interleaving the upper half of a square's rows with the lower half, log2(side) times, transposes it.
template <class T, bool Add>
[[gnu::always_inline]] inline void transpose_square(const T* from, Index from_stride, Index rows, Index columns, T* to,
                                                    Index to_stride) {
  constexpr int side = lanes<T>;
  constexpr auto each = std::make_integer_sequence<int, side>();
  Vector<T> square[side];
#pragma GCC unroll 16
  for (int r = 0; r < side; ++r) square[r] = r < rows ? load(from + r * from_stride) : Vector<T>{};
#pragma GCC unroll 4
  for (int pass = 1; pass < side; pass *= 2) {
    Vector<T> mixed[side];
    for (int r = 0; r < side / 2; ++r) {
      mixed[2 * r] = interleave<T, 0>(square[r], square[r + side / 2], each);
      mixed[2 * r + 1] = interleave<T, side / 2>(square[r], square[r + side / 2], each);
    }
    for (int r = 0; r < side; ++r) square[r] = mixed[r];
  }
#pragma GCC unroll 16
  for (int r = 0; r < side; ++r) {
    if (r < columns) store(to + r * to_stride, Add ? load(to + r * to_stride) + square[r] : square[r]);
  }
}

template <class T, bool Add = false>
void transpose(const T* from, Index from_stride, Index rows, Index columns, T* to, Index to_stride) {
  constexpr Index side = lanes<T>;
  for (Index i = 0; i < rows; i += side) {
    for (Index j = 0; j < columns; j += side) {
      const T* const corner = from + i * from_stride + j;
      if (i + side <= rows && j + side <= columns) {  // Constant sizes let the compiler drop the bounds tests.
        transpose_square<T, Add>(corner, from_stride, side, side, to + j * to_stride + i, to_stride);
      } else {
        transpose_square<T, Add>(corner, from_stride, rows - i, columns - j, to + j * to_stride + i, to_stride);
      }
    }
  }
}

/// The CPU's peak rate of multiply-adds, which benchmarks compare with. The sums converge, so none overflows.
inline double burn(Index rounds) {
  constexpr int chains = SHROM_VECTOR_REGISTERS * 3 / 4;
  Vector<float> sums[chains];
  for (int c = 0; c < chains; ++c) sums[c] = Vector<float>{} + static_cast<float>(rounds + c);
  for (Index round = 0; round < rounds; ++round) {
#pragma GCC unroll 24
    for (auto& sum : sums) sum = sum * 0.999F + 0.5F;
  }
  Vector<float> total{};
  for (const auto& sum : sums) total += sum;
  // The result depends on the sums, so that they have to be computed.
  return sum_of<float>(total) > 0 ? 2.0 * chains * lanes<float> * static_cast<double>(rounds) : 0.0;
}

}  // namespace
}  // namespace shrom::core
