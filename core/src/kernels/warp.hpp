#pragma once

// The dynamic programme of elastic alignment. A row depends on earlier rows alone, so the band is filled as vectors.

#include "vector.hpp"

namespace shrom::core {
namespace {

/// The score of arriving by a step of P samples of one curve against Q of the other: that of where it starts, plus the
/// integral of a(t) . b(warp(t)) sqrt(warp'(t)) along it. Both curves are constant on each sample.
template <int P, int Q>
inline Vector<float> arrival(const float* scores, const float* products, Index stride) {
  const Index start = P - Q - P * stride;
  Vector<float> score = load(scores + start);
#pragma GCC unroll 3
  for (int u = 0; u < P; ++u) {
#pragma GCC unroll 3
    for (int v = 0; v < Q; ++v) {
      // In P Q equal parts of the step, samples u and v overlap in so many.
      const int overlap_begin = u * Q > v * P ? u * Q : v * P;
      const int overlap_end = (u + 1) * Q < (v + 1) * P ? (u + 1) * Q : (v + 1) * P;
      const int parts = overlap_end - overlap_begin;
      if (parts > 0) score += parts / __builtin_sqrtf(P * Q) * load(products + start + u * stride + v - u);
    }
  }
  return score;
}

/// The best score among warp_steps 0 to Step. Sets `choice`, which starts at 0, to the step that gives it.
template <int Step>
inline Vector<float> best_arrival(const float* scores, const float* products, Index stride,
                                  Vector<std::int32_t>& choice) {
  const Vector<float> score = arrival<warp_steps[Step][0], warp_steps[Step][1]>(scores, products, stride);
  if constexpr (Step == 0) {
    return score;
  } else {
    const Vector<float> best = best_arrival<Step - 1>(scores, products, stride, choice);
    choice = score > best ? Step : choice;
    return score > best ? score : best;
  }
}

inline void warp_band(const WarpBand& given) {
  const WarpBand band = given;  // A copy, which no store can alias.
  constexpr int last_step = sizeof warp_steps / sizeof warp_steps[0] - 1;
  const Index stride = band.width + 2 * row_padding;
  for (Index i = 0; i < band.rows; ++i) {
    const float x = band.a[2 * i];
    const float y = band.a[2 * i + 1];
    for (Index c = 0; c < band.width; c += lanes<float>) {
      store(band.products + i * stride + c, x * load(band.bx + i + c) + y * load(band.by + i + c));
    }
  }
  for (Index i = 1; i <= band.rows; ++i) {
    for (Index at = i * stride; at < i * stride + band.width; at += lanes<float>) {
      Vector<std::int32_t> choice{};
      store(band.scores + at, best_arrival<last_step>(band.scores + at, band.products + at, stride, choice));
      store(band.choices + at, choice);
    }
  }
}

}  // namespace
}  // namespace shrom::core
