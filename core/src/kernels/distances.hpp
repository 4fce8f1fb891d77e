#pragma once

// Minkowski distances: from a few queries to all points of a leaf, and between two rows.

#include "vector.hpp"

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

/// Scans `Queries` queries from `next` on, and appends those that are not done at `kept`.
template <int P, int Queries>
inline LeafQuery* scan_tile(const LeafScan& scan, const LeafQuery* next, LeafQuery* kept) {
  constexpr int vectors = leaf_size / lanes<float>;
  Vector<float> sums[Queries][vectors];
  const float* points[Queries];
#pragma GCC unroll 8
  for (int q = 0; q < Queries; ++q) {
    points[q] = next[q].point;
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) sums[q][v] = scan.begin ? load(next[q].sums + v * lanes<float>) : Vector<float>{};
  }
  const auto term = [leaf = scan.leaf, p = scan.p](Index k, float coordinate, int v) {
    return power<P>(load(leaf + k * leaf_size + v * lanes<float>) - coordinate, p);
  };
  for (Index k = scan.begin; k < scan.end; ++k) {
#pragma GCC unroll 8
    for (int q = 0; q < Queries; ++q) {
#pragma GCC unroll 8
      for (int v = 0; v < vectors; ++v) sums[q][v] += term(k, points[q][k], v);
    }
  }
  const auto smaller = [](auto a, auto b) { return a < b ? a : b; };
  const Index tail = scan.tail;
#pragma GCC unroll 8
  for (int q = 0; q < Queries; ++q) {
    const LeafQuery query = next[q];
    Vector<float> least{};
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) {
      store(query.sums + v * lanes<float>, sums[q][v]);
      const Vector<float> bound = sums[q][v] + term(tail, points[q][tail], v);
      least = v == 0 ? bound : smaller(least, bound);
    }
    *kept = query;
    kept += fold<float, SHROM_VECTOR_BYTES>(least, smaller) <= query.limit;
  }
  return kept;
}

template <int P>
Index scan_leaf_with(const LeafScan& scan, LeafQuery* queries, Index count) {
  constexpr int tile = SHROM_VECTOR_REGISTERS / 2 * lanes<float> / leaf_size;
  LeafQuery* kept = queries;
  Index i = 0;
  for (; i + tile <= count; i += tile) kept = scan_tile<P, tile>(scan, queries + i, kept);
  if constexpr (tile > 4) {
    for (; i + 4 <= count; i += 4) kept = scan_tile<P, 4>(scan, queries + i, kept);
  }
  for (; i + 2 <= count; i += 2) kept = scan_tile<P, 2>(scan, queries + i, kept);
  if (i < count) kept = scan_tile<P, 1>(scan, queries + i, kept);
  return kept - queries;
}

inline Index scan_leaf(const LeafScan& scan, LeafQuery* queries, Index count) {
  if (scan.p == 2) return scan_leaf_with<2>(scan, queries, count);
  if (scan.p == 1) return scan_leaf_with<1>(scan, queries, count);
  return scan.p == 3 ? scan_leaf_with<3>(scan, queries, count) : scan_leaf_with<0>(scan, queries, count);
}

template <int P>
std::uint32_t meet_shell_with(const LeafShell& shell, const float* sums, const float* radii) {
  Vector<std::uint32_t> lane_bits{};
  for (int lane = 0; lane < lanes<float>; ++lane) lane_bits[lane] = 1U << lane;
  Vector<std::uint32_t> bits{};
  for (int i = 0; i < leaf_size; i += lanes<float>) {
    const Vector<float> sum = load(sums + i);
    const Vector<float> inner = shell.low - load(radii + i);
    const Vector<float> least = power<P>(inner > 0 ? inner : 0, shell.p);
    const Vector<float> most = power<P>(shell.high + load(radii + i), shell.p);
    // The margin covers sums that underflow.
    bits |= sum + 1e-30F < least ? 0 : (sum > most ? 0 : lane_bits << i);
  }
  return fold<std::uint32_t, SHROM_VECTOR_BYTES>(bits, [](auto a, auto b) { return a | b; });
}

inline std::uint32_t meet_shell(const LeafShell& shell, const float* sums, const float* radii) {
  if (shell.p == 2) return meet_shell_with<2>(shell, sums, radii);
  if (shell.p == 1) return meet_shell_with<1>(shell, sums, radii);
  return shell.p == 3 ? meet_shell_with<3>(shell, sums, radii) : meet_shell_with<0>(shell, sums, radii);
}

template <int P>
double power_distance_with(const float* x, const float* y, Index n, double p) {
  constexpr int chains = 32;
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
  return p == 3 ? power_distance_with<3>(x, y, n, p) : power_distance_with<0>(x, y, n, p);
}

}  // namespace
}  // namespace shrom::core
