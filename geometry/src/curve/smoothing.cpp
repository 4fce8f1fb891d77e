#include <shrom/geometry/smoothing.hpp>

#include <algorithm>
#include <array>
#include <cassert>

namespace shrom::geometry {
namespace {

/// The samples on each side that the Gaussian reaches. With two samples to a sigma, it is cut off at four sigmas.
constexpr Index most_taps = 8;

/// One side of a symmetric filter.
struct GaussianTaps {
  std::array<double, most_taps + 1> weights{};  ///< exp(-(s / sigma)^2 / 2), at the arc length s of each sample.
  double sum = 0.0;                             ///< Of the weights on both sides.

  /// For `count` samples along an outline of this length.
  GaussianTaps(double length, Index count, double sigma) {
    for (Index k = 0; k <= most_taps; ++k) {
      const double sigmas = static_cast<double>(k) * length / static_cast<double>(count) / sigma;
      weights[k] = std::exp(-sigmas * sigmas / 2);
      sum += (k == 0 ? 1 : 2) * weights[k];
    }
  }
};

}  // namespace

const Shape& Smoother::operator()(ShapeView shape, double sigma) {
  constexpr double least_sigmas_a_lap = 30;      // A wider blur would shrink a small body noticeably.
  constexpr double most_sigmas_a_lap = 1 << 15;  // A narrower blur is far below what any loop resolves.
  smoothed_.clear();
  for (Index b = 0; b < shape.bodies(); ++b) {
    const double length = perimeter(shape.body(b));
    const double width = std::min(sigma, length / least_sigmas_a_lap);
    if (width * most_sigmas_a_lap < length) {
      smoothed_.add_body(shape.body(b));
    } else {
      add_smoothed(shape.body(b), length, width);
    }
  }
  return smoothed_;
}

void Smoother::add_smoothed(OutlineView body, double length, double sigma) {
  // Two samples to a sigma resolve a staircase of pixels. Their number is even, and mostly rounded up.
  const Index count = 2 * static_cast<Index>(length / sigma + 0.75);
  assert(count >= most_taps);
  dense_.assign(most_taps, Point::Zero());
  resample(body, count, dense_);
  for (Index k = 0; k < most_taps; ++k) {
    dense_[k] = dense_[count + k];
    dense_.push_back(dense_[most_taps + k]);
  }

  constexpr Index many_samples = 1000;  // Of more, every other one is enough to keep.
  const Index stride = count > many_samples ? 2 : 1;
  const GaussianTaps taps(length, count, sigma);
  for (Index i = most_taps; i < count + most_taps; i += stride) {
    // The mean is taken of differences from the point, which keeps the digits of an outline far from the origin.
    Point shift = Point::Zero();
    for (Index k = 1; k <= most_taps; ++k) shift += taps.weights[k] * (dense_[i - k] + dense_[i + k] - 2 * dense_[i]);
    smoothed_.points.emplace_back(dense_[i] + shift / taps.sum);
  }
  smoothed_.end_body();
}

}  // namespace shrom::geometry
