#include <shrom/geometry/smoothing.hpp>

#include <algorithm>
#include <array>

namespace shrom::geometry {

double staircase_pixel(ShapeView shape) {
  // Calls visit(step) with the absolute steps between corners, for as long as it returns true.
  const auto all_steps = [&](const auto& visit) {
    for (Index b = 0; b < shape.bodies(); ++b) {
      const OutlineView body = shape.body(b);
      for (Index i = 0, before = std::ssize(body) - 1; i < std::ssize(body); before = i++) {
        if (!visit(Point((body[i] - body[before]).cwiseAbs()))) return false;
      }
    }
    return true;
  };
  constexpr double tolerance = 0.02;
  const auto corners = std::ssize(shape.all_points());
  if (corners < 12) return 0.0;  // A plain polygon whose corners happen to be whole numbers.

  double pitch = HUGE_VAL;
  all_steps([&](const Point& step) {
    pitch = std::min(pitch, step.minCoeff() > tolerance * step.maxCoeff() ? step.minCoeff() : step.maxCoeff());
    return true;
  });
  Index short_steps = 0;
  double cells_walked = 0.0;
  bool chequered = true;
  const bool on_grid =
      pitch > 0.0 && all_steps([&](const Point& step) {
        const Point cells = (step / pitch).array().round();
        short_steps += cells.maxCoeff() <= 4 ? 1 : 0;
        cells_walked += cells.sum();
        chequered = chequered && std::fmod(cells.sum(), 2.0) == 0.0;
        return (step / pitch - cells).cwiseAbs().maxCoeff() <= tolerance * std::min(cells.maxCoeff(), 5.0);
      });
  // Exact data that is printed to a few decimals lies on a grid too, but its steps are many cells long.
  if (!on_grid || 3 * short_steps < corners || cells_walked < 24) return 0.0;
  // Marching squares on a mask visits the midpoints of pixel sides: every other node of a grid of half pixels.
  return chequered ? 2 * pitch : pitch;
}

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
