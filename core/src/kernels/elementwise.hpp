#pragma once

// Sums, activations and the optimiser's update. The plain loops are written for the compiler to vectorise.

#include "vector.hpp"

namespace shrom::core {
namespace {

/// The sum of term(x[i], y[i]), in two chains of vectors.
template <class T, class Term>
inline T sum_terms(const T* x, const T* y, Index n, Term term) {
  Vector<T> even{};
  Vector<T> odd{};
  Index i = 0;
  for (; i + 2 * lanes<T> <= n; i += 2 * lanes<T>) {
    even += term(load(x + i), load(y + i));
    odd += term(load(x + i + lanes<T>), load(y + i + lanes<T>));
  }
  if (i + lanes<T> <= n) {
    even += term(load(x + i), load(y + i));
    i += lanes<T>;
  }
  T sum = sum_of<T>(even + odd);
  for (; i < n; ++i) sum += term(x[i], y[i]);
  return sum;
}

template <class T>
T dot(const T* x, const T* y, Index n) {
  return sum_terms(x, y, n, [](auto a, auto b) { return a * b; });
}

template <class T>
T squared_distance(const T* x, const T* y, Index n) {
  return sum_terms(x, y, n, [](auto a, auto b) { return (a - b) * (a - b); });
}

template <class T>
void add_scaled(T a, const T* x, T* y, Index n) {
  for (Index i = 0; i < n; ++i) y[i] += a * x[i];
}

template <class T>
void add_elementwise_product(const T* x, const T* y, T* z, Index n) {
  for (Index i = 0; i < n; ++i) z[i] += x[i] * y[i];
}

template <class T>
void multiply_by(const T* x, T* y, Index n) {
  for (Index i = 0; i < n; ++i) y[i] *= x[i];
}

/// exp(x) = 2^k exp(r) with |r| <= ln(2) / 2, where a short Taylor series is exact to rounding.
inline float exponential(float x) {
  constexpr float limit = 80.0F;  // Keeps 2^k among the normal floats, which end near exp(88).
  constexpr float log2_e = 1.44269504F;
  // ln(2) = ln2_high - ln2_excess. The first has so few bits that k times it is exact.
  constexpr float ln2_high = 0.693359375F;
  constexpr float ln2_excess = 2.12194440e-4F;
  constexpr int exponent_bias = 127;  // The float 2^k holds k + 127 above the 23 bits of its mantissa.
  constexpr int mantissa_bits = 23;
  x = x > -limit ? x : -limit;  // Also for NaN, which no integer stands for.
  x = x > limit ? limit : x;
  const auto biased = static_cast<std::int32_t>(x * log2_e + (exponent_bias + 0.5F));
  const auto k = static_cast<float>(biased - exponent_bias);
  const float r = x - k * ln2_high + k * ln2_excess;
  const float series = 1 + r * (1 + r * (0.5F + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r * (1.F / 720))))));
  return series * __builtin_bit_cast(float, biased << mantissa_bits);
}

inline double exponential(double x) { return __builtin_exp(x); }

/// Replaces each x by dropout(f(x, slope)).
template <class T, class F>
inline void activate(T* __restrict x, DropoutMask mask, T* __restrict slope, Index n, F f) {
  if (mask.threshold == 0) {
    for (Index i = 0; i < n; ++i) x[i] = f(x[i], slope[i]);
    return;
  }
  const auto scale = static_cast<T>(1.0 / (1.0 - mask.threshold * 0x1p-32));
  // Each element hashes a counter of its own, so the loop vectorises. The counter advances by 2^32 over the golden
  // ratio, and the multipliers are those of MurmurHash3's finaliser.
  std::uint32_t counter = mask.key;
  for (Index i = 0; i < n; ++i, counter += 0x9e3779b9U) {
    std::uint32_t hash = (counter ^ (counter >> 16)) * 0x85ebca6bU;
    hash = (hash ^ (hash >> 13)) * 0xc2b2ae35U;
    const T factor = hash < mask.threshold ? T(0) : scale;
    T whole_slope;
    x[i] = factor * f(x[i], whole_slope);
    slope[i] = factor * whole_slope;
  }
}

template <class T>
void rectify(T* values, T leak, DropoutMask mask, T* slopes, Index n) {
  activate(values, mask, slopes, n, [leak](T x, T& slope) {
    slope = x > 0 ? T(1) : leak;
    return x * slope;
  });
}

template <class T>
void silu(T* values, DropoutMask mask, T* slopes, Index n) {
  activate(values, mask, slopes, n, [](T x, T& slope) {
    const T sigmoid = 1 / (1 + exponential(-x));
    slope = sigmoid + x * sigmoid * (1 - sigmoid);
    return x * sigmoid;
  });
}

inline void adam(const AdamStep& step, const float* __restrict weights, float* __restrict m, float* __restrict v,
                 float* __restrict gradient, Index n) {
  // The moments of a dead unit decay into denormals, which are slow. Values below these limits are set to zero before
  // they or their products get there, which spares us a change of the host's floating-point mode.
  constexpr float least_gradient = 1e-17F;
  constexpr float least_first_moment = 1e-25F;
  constexpr float least_second_moment = 1e-35F;
  constexpr float least_weight = 1e-15F;
  const AdamStep s = step;  // A copy, which no store can alias.
  for (Index i = 0; i < n; ++i) {
    const float g = __builtin_fabsf(gradient[i]) < least_gradient ? 0.0F : gradient[i];
    const float first = s.beta1 * m[i] + (1 - s.beta1) * g;
    const float second = s.beta2 * v[i] + (1 - s.beta2) * g * g;
    m[i] = __builtin_fabsf(first) < least_first_moment ? 0.0F : first;
    v[i] = second < least_second_moment ? 0.0F : second;
    const float move =
        (s.momentum_rate * first + s.gradient_rate * g) / (__builtin_sqrtf(second * s.v_scale) + s.epsilon);
    const float weight = s.keep * weights[i] - move;
    gradient[i] = __builtin_fabsf(weight) < least_weight ? 0.0F : weight;
  }
}

}  // namespace
}  // namespace shrom::core
