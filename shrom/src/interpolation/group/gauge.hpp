#pragma once

#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/revolution.hpp>

#include <optional>

#pragma GCC visibility push(hidden)
namespace shrom {

/// What size and position are read from: the volume of revolution if there is an axis, and else the area.
/// A drop keeps its volume, and its centre of mass flies straight, however its silhouette changes.
struct Gauge {
  std::optional<geometry::Point> axis;

  [[nodiscard]] double dimension() const { return axis ? 3 : 2; }

  /// Of a shape with its inside to the left of each edge. The amount is a length, in proportion to the shape's scale.
  [[nodiscard]] geometry::Mass operator()(geometry::ShapeView oriented) const {
    if (axis) {
      const geometry::Mass volume = geometry::revolved_volume(oriented, *axis);
      return {std::cbrt(volume.amount), volume.centre};
    }
    const geometry::AreaMoments moments = area_moments(oriented);
    return {std::sqrt(moments.area), moments.centre};
  }
};

}  // namespace shrom
#pragma GCC visibility pop
