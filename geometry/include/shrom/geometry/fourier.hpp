#pragma once

#include <shrom/geometry/tour.hpp>

#include <complex>

namespace shrom::geometry {

using Complex = std::complex<double>;

/// The product, without the slow care for infinities that std::complex takes.
[[nodiscard]] inline Complex times(const Complex& a, const Complex& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// A series is 2K + 1 coefficients, for the harmonics -K to K of z(t) = x + iy. Equations are those of docs/method.md.

/// Equation F2, integrated exactly along the tour's edges.
void fourier_series(const Tour& tour, std::span<Complex> series);

/// Equation F1: replaces `outline` by the curve at `count` equal steps of t.
void fourier_outline(std::span<const Complex> series, Index count, Outline& outline);

/// The series of the same curve started at t = `seam`, and turned by `angle` about the origin.
void shift_and_turn(std::span<Complex> series, double seam, double angle);

}  // namespace shrom::geometry
