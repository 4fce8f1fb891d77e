#pragma once

// Minkowski distances: from a few queries to all points of a leaf, and between two rows.

#include "vector.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace shrom::core {
namespace {

/// |x|^p for a scalar or a vector. P is p when that is 1, 2 or 3, and 0 for any other.
template <int P, class V>
inline V power(V x, double p) {
  if constexpr (P == 2) return x * x;
  x = x < 0 ? -x : x;
  if constexpr (P == 3) return x * x * x;
  if constexpr (P == 0 && sizeof(V) > sizeof(double)) {
    for (int lane = 0; lane < lanes<float>; ++lane) x[lane] = __builtin_pow(x[lane], p);
  } else if constexpr (P == 0) {
    x = __builtin_pow(x, p);
  }
  return x;
}

/// One bit a lane, set where a <= b.
inline std::uint32_t lanes_within(Vector<float> a, Vector<float> b) {
#if defined(__x86_64__) && SHROM_VECTOR_BYTES == 64
  return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#elif defined(__x86_64__) && SHROM_VECTOR_BYTES == 32
  return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
#elif defined(__x86_64__)
  return _mm_movemask_ps(_mm_cmple_ps(a, b));
#else
  const Vector<std::int32_t> bits = (a <= b) & Vector<std::int32_t>{1, 2, 4, 8};
  return sum_of<std::int32_t>(bits);
#endif
}

inline constexpr int leaf_vectors = leaf_size / lanes<float>;

/// Stores a query's sums, and appends it at `kept` unless it is done. Returns the next free place.
template <int P>
[[gnu::always_inline]] inline LeafQuery* settle(const LeafScan& scan, const LeafQuery& query, const float* point,
                                                const Vector<float> (&sums)[leaf_vectors], LeafQuery* kept) {
  float* const to = query.sums;
  const float limit = query.limit;
  const float tail = point[scan.tail];
  std::uint32_t within = 0;
#pragma GCC unroll 8
  for (int v = 0; v < leaf_vectors; ++v) {
    const Vector<float> rest = load(scan.leaf + scan.tail * leaf_size + v * lanes<float>) - tail;
    within |= lanes_within(sums[v] + power<P>(rest, scan.p), limit - Vector<float>{}) << v * lanes<float>;
    store(to + v * lanes<float>, sums[v]);
  }
  // Member by member: a copy of the whole would have to wait for any earlier store to a part.
  kept->point = point;
  kept->sums = to;
  kept->limit = limit;
  kept->index = query.index;
  kept->within = within;
  return kept + (within != 0);
}

/// Passes the queries to tile<size>(first, kept), as many at once as the registers hold, and returns the number kept.
template <class Tile>
inline Index scan_in_tiles(const float* upcoming, LeafQuery* queries, Index count, const Tile& tile) {
  constexpr int widest = SHROM_VECTOR_REGISTERS / 2 / leaf_vectors;
  constexpr int floats_a_line = 16;
  constexpr int lines_a_coordinate = leaf_size / floats_a_line;
  // Each query pays for fetching one coordinate of the upcoming leaf. The limit keeps that from flooding the cache.
  constexpr Index most_prefetched = 40;
  LeafQuery* kept = queries;
  Index i = 0;
  for (; i + widest <= count; i += widest) {
    if (upcoming != nullptr && i < most_prefetched) {
#pragma GCC unroll 16
      for (int line = 0; line < lines_a_coordinate * widest; ++line) {
        __builtin_prefetch(upcoming + i * leaf_size + line * floats_a_line, 0, 2);
      }
    }
    kept = tile.template operator()<widest>(queries + i, kept);
  }
  if constexpr (widest > 4) {
    for (; i + 4 <= count; i += 4) kept = tile.template operator()<4>(queries + i, kept);
  }
  for (; i + 2 <= count; i += 2) kept = tile.template operator()<2>(queries + i, kept);
  if (i < count) kept = tile.template operator()<1>(queries + i, kept);
  return kept - queries;
}

/// Scans `Queries` queries from `next` on, and appends those that are not done at `kept`.
template <int P, int Queries>
inline LeafQuery* scan_tile(const LeafScan scan, const LeafQuery* next, LeafQuery* kept) {
  Vector<float> sums[Queries][leaf_vectors];
  const float* points[Queries];
#pragma GCC unroll 8
  for (int q = 0; q < Queries; ++q) {
    points[q] = next[q].point;
#pragma GCC unroll 8
    for (int v = 0; v < leaf_vectors; ++v)
      sums[q][v] = scan.begin ? load(next[q].sums + v * lanes<float>) : Vector<float>{};
  }
  const auto term = [leaf = scan.leaf, p = scan.p](Index k, float coordinate, int v) {
    return power<P>(load(leaf + k * leaf_size + v * lanes<float>) - coordinate, p);
  };
  for (Index k = scan.begin; k < scan.end; ++k) {
#pragma GCC unroll 8
    for (int q = 0; q < Queries; ++q) {
#pragma GCC unroll 8
      for (int v = 0; v < leaf_vectors; ++v) sums[q][v] += term(k, points[q][k], v);
    }
  }
#pragma GCC unroll 8
  for (int q = 0; q < Queries; ++q) kept = settle<P>(scan, next[q], points[q], sums[q], kept);
  return kept;
}

template <int P>
Index scan_leaf_with(const LeafScan& scan, LeafQuery* queries, Index count) {
  return scan_in_tiles(scan.upcoming, queries, count, [&]<int Queries>(const LeafQuery* next, LeafQuery* kept) {
    return scan_tile<P, Queries>(scan, next, kept);
  });
}

inline Index scan_leaf(const LeafScan& scan, LeafQuery* queries, Index count) {
  if (scan.p == 2) return scan_leaf_with<2>(scan, queries, count);
  if (scan.p == 1) return scan_leaf_with<1>(scan, queries, count);
  if (scan.p == 3) return scan_leaf_with<3>(scan, queries, count);
  return scan_leaf_with<0>(scan, queries, count);
}

template <int P>
std::uint32_t meet_shell_with(const LeafShell& shell, const float* sums, const float* radii) {
  // A ball of radius r at distance d meets the shell if low - r <= d <= high + r. The p-th powers are compared.
  constexpr float underflow_margin = 1e-30F;  // For sums that have underflowed to zero.
  std::uint32_t bits = 0;
  for (int i = 0; i < leaf_size; i += lanes<float>) {
    const Vector<float> sum = load(sums + i);
    const Vector<float> inner = shell.low - load(radii + i);
    const Vector<float> least = power<P>(inner > 0 ? inner : 0, shell.p);
    const Vector<float> most = power<P>(shell.high + load(radii + i), shell.p);
    bits |= (lanes_within(least, sum + underflow_margin) & lanes_within(sum, most)) << i;
  }
  return bits;
}

inline std::uint32_t meet_shell(const LeafShell& shell, const float* sums, const float* radii) {
  if (shell.p == 2) return meet_shell_with<2>(shell, sums, radii);
  if (shell.p == 1) return meet_shell_with<1>(shell, sums, radii);
  if (shell.p == 3) return meet_shell_with<3>(shell, sums, radii);
  return meet_shell_with<0>(shell, sums, radii);
}

template <int P>
double power_distance_with(const float* x, const float* y, Index n, double p) {
  constexpr int chains = 32;  // Independent sums, so that no addition waits for the one before.
  const auto term = [&](Index i) { return power<P>(static_cast<double>(x[i]) - static_cast<double>(y[i]), p); };
  double sum = 0.0;
  Index i = 0;
  if (n >= chains) {
    double sums[chains] = {};
    for (; i + chains <= n; i += chains) {
      for (int c = 0; c < chains; ++c) sums[c] += term(i + c);
    }
    Vector<double> total{};
    for (int c = 0; c < chains; c += lanes<double>) total += load(sums + c);
    sum = sum_of<double>(total);
  }
  for (; i < n; ++i) sum += term(i);
  return sum;
}

inline double power_distance(const float* x, const float* y, Index n, double p) {
  if (p == 2) return power_distance_with<2>(x, y, n, p);
  if (p == 1) return power_distance_with<1>(x, y, n, p);
  if (p == 3) return power_distance_with<3>(x, y, n, p);
  return power_distance_with<0>(x, y, n, p);
}

}  // namespace
}  // namespace shrom::core
