#include <shrom/geometry/smoothing.hpp>

#include <algorithm>
#include <array>

namespace shrom::geometry {

const Shape& Smoother::operator()(ShapeView shape, double sigma) {
  constexpr Index most_points = 1 << 15;
  constexpr Index most_taps = 8;
  smoothed_.clear();
  for (Index b = 0; b < shape.bodies(); ++b) {
    const double length = perimeter(shape.body(b));
    const double width = std::min(sigma, length / 30);
    if (width * most_points < length) {  // Far below what any loop resolves.
      smoothed_.add_body(shape.body(b));
      continue;
    }
    // Two samples to a sigma resolve the staircase. Of a long outline, every other one is enough to keep.
    const Index count = 2 * static_cast<Index>(length / width + 0.75);
    std::array<double, most_taps + 1> taps{};
    double sum = 0.0;
    for (Index k = 0; k <= most_taps; ++k) {
      const double sigmas = static_cast<double>(k) * length / static_cast<double>(count) / width;
      sum += (k == 0 ? 1 : 2) * (taps[k] = std::exp(-sigmas * sigmas / 2));
    }
    dense_.assign(most_taps, Point::Zero());
    resample(shape.body(b), count, dense_);
    for (Index k = 0; k < most_taps; ++k) {
      dense_[k] = dense_[count + k];
      dense_.push_back(dense_[most_taps + k]);
    }
    const Index stride = count > 1000 ? 2 : 1;
    for (Index i = most_taps; i < count + most_taps; i += stride) {
      Point shift = Point::Zero();
      for (Index k = 1; k <= most_taps; ++k) shift += taps[k] * (dense_[i - k] + dense_[i + k] - 2 * dense_[i]);
      smoothed_.points.emplace_back(dense_[i] + shift / sum);
    }
    smoothed_.end_body();
  }
  return smoothed_;
}

}  // namespace shrom::geometry
