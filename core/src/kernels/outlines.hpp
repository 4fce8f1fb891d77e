#pragma once

// The outline loss. Its sums run along a curve, so a vector holds one coordinate of several curves.

#include "gemm.hpp"

namespace shrom::core {
namespace {

/// Turns steps into the middles of the edges that they make, once the curve is closed and centred; `to` may be `from`.
/// The adjoint of this map is its negative.
template <class V, class T>
inline void integrate(const V* from, Index points, T per_point, V* to) {
  V drift[2] = {};
  for (Index i = 0; i < points; ++i) {
    drift[0] += from[2 * i];
    drift[1] += from[2 * i + 1];
  }
  V position[2] = {};
  V centre[2] = {};
  for (Index i = 0; i < points; ++i) {
    for (int axis = 0; axis < 2; ++axis) {
      const V step = per_point * (from[2 * i + axis] - per_point * drift[axis]);
      position[axis] += step;
      const V middle = position[axis] - step / 2;
      to[2 * i + axis] = middle;
      centre[axis] += middle;
    }
  }
  for (Index i = 0; i < points; ++i) {
    to[2 * i] -= per_point * centre[0];
    to[2 * i + 1] -= per_point * centre[1];
  }
}

/// The losses of one curve a lane, with the true steps in v and the predicted ones in w, which become the derivative.
template <class T>
inline Vector<T> compare_lanes(const OutlinePairs<T>& job, const Vector<T>* v, Vector<T>* w, Vector<T>* d) {
  using V = Vector<T>;
  const Index points = job.points;
  const T per_point = T(1) / static_cast<T>(points);
  for (Index j = 0; j < job.columns; ++j) w[j] = w[j] * job.factors[j] + job.offsets[j] - v[j];
  integrate(w, points, per_point, d);  // How far the middle of each predicted edge lies from the true one.

  // For each edge, error = sqrt((v x d)^2 + slide (v . d)^2 + softening). The cross product is the area swept between
  // the two outlines. Sliding along the outline sweeps none, and counts only a little. The loop replaces d by the
  // derivative of the error with respect to d.
  constexpr T softening = T(1e-4);  // Keeps that derivative finite where the outlines agree.
  V total{};
  for (Index i = 0; i < points; ++i) {
    const V across = v[2 * i] * d[2 * i + 1] - v[2 * i + 1] * d[2 * i];
    const V along = v[2 * i] * d[2 * i] + v[2 * i + 1] * d[2 * i + 1];
    const V error = square_root<T>(across * across + job.slide * along * along + softening);
    const V scale = 1 / error;
    total += error;
    d[2 * i] = scale * (job.slide * along * v[2 * i] - across * v[2 * i + 1]);
    d[2 * i + 1] = scale * (job.slide * along * v[2 * i + 1] + across * v[2 * i]);
  }
  integrate(d, points, per_point, d);

  // The squared errors of the steps and gaps join the loss, and w becomes the derivative of the whole.
  for (Index j = 0; j < job.columns; ++j) {
    const V weighted = (j < 2 * points ? job.steps : job.gaps) * w[j];
    total += weighted * w[j];
    w[j] = per_point * job.factors[j] * (2 * weighted - (j < 2 * points ? d[j] : V{}));
  }
  return total * per_point;
}

template <class T>
void compare_outlines(const OutlinePairs<T>& given) {
  const OutlinePairs<T> job = given;  // A copy, which no store can alias.
  auto* const v = reinterpret_cast<Vector<T>*>(job.scratch);
  auto* const w = v + job.stride;
  for (Index first = 0; first < job.rows; first += lanes<T>) {
    const Index count = job.rows - first < lanes<T> ? job.rows - first : lanes<T>;
    transpose(job.truth + first * job.stride, job.stride, count, job.columns, job.scratch, lanes<T>);
    transpose(job.predicted + first * job.stride, job.stride, count, job.columns, reinterpret_cast<T*>(w), lanes<T>);
    const Vector<T> losses = compare_lanes(job, v, w, w + job.stride);
    transpose(reinterpret_cast<T*>(w), lanes<T>, job.columns, count, job.truth + first * job.stride, job.stride);
    for (Index r = 0; r < count; ++r) job.losses[(first + r) * row_padding] = losses[r];
  }
}

}  // namespace
}  // namespace shrom::core
