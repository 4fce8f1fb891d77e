#pragma once

// The unit sphere, in any number of dimensions.

#include <shrom/core/matrix.hpp>

namespace shrom::core {

/// The angle between two unit vectors that lie `chord` apart. Unlike the arc cosine, it is accurate near zero.
[[nodiscard]] inline double angle_of_chord(double chord) { return 2 * std::asin(std::min(1.0, chord / 2)); }

/// The tangent at `from` that points along the great circle to `to`, and is as long as that arc.
[[nodiscard]] inline Row sphere_log(const Row& from, const Row& to) {
  const Row chord = to - from;
  return angle_of_chord(chord.norm()) * (chord - chord.dot(from) * from).normalized();
}

/// Where the great circle from `from` along `tangent` arrives, after the tangent's length.
[[nodiscard]] inline Row sphere_exp(const Row& from, const Row& tangent) {
  return (std::cos(tangent.norm()) * from + std::sin(tangent.norm()) * tangent.normalized()).normalized();
}

}  // namespace shrom::core
