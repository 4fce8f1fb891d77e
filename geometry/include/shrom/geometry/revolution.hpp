#pragma once

#include <shrom/geometry/domain.hpp>

namespace shrom::geometry {

/// How much of something there is, and where its centre lies.
struct Mass {
  double amount = 0.0;
  Point centre = Point::Zero();
};

/// What a contour sweeps out in half a turn about an axis. That is the whole solid if the contour is symmetric.
struct Sweep {
  double volume = 0.0;  ///< Negative if the contour runs clockwise.
  double moment = 0.0;  ///< The volume, times the position of its centre along the axis.
  double surface = 0.0;

  Sweep& operator+=(const Sweep& other) {
    return *this = {volume + other.volume, moment + other.moment, surface + other.surface};
  }
};

[[nodiscard]] Sweep sweep(OutlineView contour, const Axis& axis);

/// The volume of the solids whose silhouettes the bodies are. Each turns about the line through its own centroid
/// along `direction`, a unit vector; where its two sides differ, each makes half a turn. A hole is a cavity.
[[nodiscard]] Mass revolved_volume(ShapeView shape, const Point& direction);

/// The unit vector along which the shapes' outlines spread most about their centroids.
[[nodiscard]] Point long_direction(std::span<const ShapeView> shapes);

/// Of the directions, that about which the frames keep their volume best. A later one must be clearly better to win.
[[nodiscard]] Point steadiest_direction(std::span<const ShapeView> frames, std::span<const Point> directions);

/// The direction of the axis of a drop that a camera filmed. Nothing unless the largest bodies are symmetric about one.
[[nodiscard]] std::optional<Point> find_axis_direction(std::span<const ShapeView> frames);

}  // namespace shrom::geometry
