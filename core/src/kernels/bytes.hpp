#pragma once

// Euclidean distances between coordinates that are rounded to bytes, as |x|^2 + |y|^2 - 2 x.y. One instruction then
// multiplies four times as many of them.

#include "distances.hpp"

namespace shrom::core {
namespace {

#if defined(__AVX512VNNI__) || (defined(__AVX2__) && SHROM_VECTOR_BYTES == 32)

using Words = Vector<std::int32_t>;

#if defined(__AVX512VNNI__)
/// The instruction wants one factor unsigned, so 128 is added to the leaf's bytes, and its effect taken off later.
inline constexpr bool biased = true;

/// Adds to each sum the four products of its bytes of x, with the bias, and of y.
inline Words add_byte_products(Words sums, Words x, Words y) {
  // As assembly, since GCC 12 copies the sums to another register and back around the intrinsic.
  __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(x ^ static_cast<std::int32_t>(0x80808080)), "v"(y));
  return sums;
}
#else
inline constexpr bool biased = false;

inline Words add_byte_products(Words sums, Words x, Words y) {
  const auto signs = reinterpret_cast<__m256i>(y);
  const __m256i pairs =
      _mm256_maddubs_epi16(_mm256_abs_epi8(signs), _mm256_sign_epi8(reinterpret_cast<__m256i>(x), signs));
  return sums + reinterpret_cast<Words>(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}
#endif

template <int Queries>
inline LeafQuery* scan_byte_tile(const LeafScan scan, const LeafQuery* next, LeafQuery* kept) {
  Words products[Queries][leaf_vectors] = {};
  const float* points[Queries];
#pragma GCC unroll 8
  for (int q = 0; q < Queries; ++q) points[q] = next[q].point;
  const auto column = [&](Index k, int v) { return load(scan.leaf + k * leaf_size + v * lanes<float>); };
  for (Index k = scan.begin; k < scan.end; ++k) {
#pragma GCC unroll 8
    for (int q = 0; q < Queries; ++q) {
      std::int32_t word = 0;
      __builtin_memcpy(&word, points[q] + k, sizeof word);
#pragma GCC unroll 8
      for (int v = 0; v < leaf_vectors; ++v) {
        products[q][v] = add_byte_products(products[q][v], reinterpret_cast<Words>(column(k, v)), word - Words{});
      }
    }
  }
  Vector<float> twice_scales[leaf_vectors];
#pragma GCC unroll 8
  for (int v = 0; v < leaf_vectors; ++v) twice_scales[v] = 2 * column(scan.tail + byte_scale, v);
#pragma GCC unroll 8
  for (int q = 0; q < Queries; ++q) {
    const float* extras = points[q] + scan.tail;
    Vector<float> sums[leaf_vectors];
#pragma GCC unroll 8
    for (int v = 0; v < leaf_vectors; ++v) {
      const Vector<float> dot =
          __builtin_convertvector(products[q][v], Vector<float>) - (biased ? extras[byte_offset] : 0.0F);
      const Vector<float> squares = column(scan.tail + byte_square, v) + extras[byte_square];
      sums[v] = load(next[q].sums + v * lanes<float>) + squares - dot * (twice_scales[v] * extras[byte_scale]);
    }
    kept = settle<2>(scan, next[q], points[q], sums, kept);
  }
  return kept;
}

inline Index scan_bytes(const LeafScan& scan, LeafQuery* queries, Index count) {
  return scan_in_tiles(scan.upcoming, queries, count, [&]<int Queries>(const LeafQuery* next, LeafQuery* kept) {
    return scan_byte_tile<Queries>(scan, next, kept);
  });
}

#else
inline constexpr decltype(Kernels::scan_bytes) scan_bytes = nullptr;
#endif

}  // namespace
}  // namespace shrom::core
