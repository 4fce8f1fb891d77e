#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

// An SRVF of N points is 2N numbers, x and y in turn, of unit norm. Equations are those of docs/method.md.

/// Equation 2: writes the square-root velocity function q = v / sqrt(|v|) of a closed outline, scaled to unit norm,
/// and returns the perimeter. The squares of the edges must be in the range of T. Throws InputError if the outline has
/// no length.
template <class T>
double to_srvf(OutlineView outline, std::span<T> q);

/// Equation 8: the steps q |q| from each point to the next. Their lengths sum to the squared norm of q.
template <class T>
void srvf_steps(std::span<const T> q, Outline& steps);

/// Turns steps into the points that they visit from the origin, in place. The mean step is taken from each, so that
/// the outline closes. Returns the gap that this closed.
Point integrate_closed(std::span<Point> steps);

/// Equation 3: the angle between two vectors of any length, in radians.
[[nodiscard]] double geodesic(std::span<const float> a, std::span<const float> b);
[[nodiscard]] double geodesic(std::span<const double> a, std::span<const double> b);

}  // namespace shrom::geometry
