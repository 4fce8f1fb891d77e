#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// Blurs each body along its arc length with a Gaussian.
class Smoother {
 public:
  /// `sigma` is in the shape's units, and is held to a thirtieth of each body's perimeter so that small bodies keep
  /// their size. The result is valid until the next call.
  const Shape& operator()(ShapeView shape, double sigma);

 private:
  void add_smoothed(OutlineView body, double length, double sigma);

  Outline dense_;   // One body at equal steps, continued round its seam at both ends.
  Shape smoothed_;  // The result.
};

}  // namespace shrom::geometry
