#pragma once

// Vectors of the width that this variant is compiled for. Everything in this folder has internal linkage and calls
// no inline function of the standard library, so that no wide instruction can leak into another variant.

#include <shrom/core/kernels.hpp>

namespace shrom::core {
namespace {

template <class T>
struct VectorType {
  typedef T Type __attribute__((vector_size(SHROM_VECTOR_BYTES)));
};

template <class T>
using Vector = typename VectorType<T>::Type;

template <class T>
constexpr int lanes = SHROM_VECTOR_BYTES / sizeof(T);

template <class T>
inline Vector<T> load(const T* from) {
  Vector<T> vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class T>
inline void store(T* to, Vector<T> vector) {
  __builtin_memcpy(to, &vector, sizeof vector);
}

template <class T>
inline Vector<T> square_root(Vector<T> x) {
  Vector<T> roots;
  for (int lane = 0; lane < lanes<T>; ++lane) {
    roots[lane] = sizeof(T) == sizeof(float) ? __builtin_sqrtf(x[lane]) : static_cast<T>(__builtin_sqrt(x[lane]));
  }
  return roots;
}

/// Folds the lanes into one value by halves, which compilers turn into shuffles.
template <class T, int Bytes, class V, class Combine>
inline T fold(V vector, Combine combine) {
  if constexpr (Bytes == 2 * sizeof(T)) {
    return combine(vector[0], vector[1]);
  } else {
    typedef T Half __attribute__((vector_size(Bytes / 2)));
    Half halves[2];
    __builtin_memcpy(halves, &vector, Bytes);
    return fold<T, Bytes / 2>(combine(halves[0], halves[1]), combine);
  }
}

template <class T>
inline T sum_of(Vector<T> vector) {
  return fold<T, SHROM_VECTOR_BYTES>(vector, [](auto a, auto b) { return a + b; });
}

}  // namespace
}  // namespace shrom::core
