#pragma once

#include <shrom/geometry/fourier.hpp>

namespace shrom::geometry {

// The seam is the parameter at which a tour's samples start.

/// Where the first harmonic points along +x. It rests on the whole curve, so noise barely moves it.
[[nodiscard]] double phase_seam(const Tour& tour);
/// At the point with the largest x.
[[nodiscard]] double extreme_seam(const Tour& tour);
/// At the place nearest to `point`.
[[nodiscard]] double nearest_seam(const Tour& tour, const Point& point);

struct SeamAndAngle {
  double seam;   ///< The parameter at which the curve matches the template's start.
  double angle;  ///< By which the curve is turned from the template, in radians.
};

/// The seam and rotation that bring a curve closest to a template, both given as series of one length.
/// One harmonic cannot fix both, since for it a shift and a turn are the same thing.
[[nodiscard]] SeamAndAngle align_to_template(std::span<const Complex> series, std::span<const Complex> reference);

}  // namespace shrom::geometry
