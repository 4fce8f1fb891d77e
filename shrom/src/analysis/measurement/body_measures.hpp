#pragma once

#include <shrom/geometry/morphometry.hpp>
#include <shrom/geometry/tracking.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// One body in one frame. What does not apply is NaN.
struct BodyMeasures {
  geometry::Point centre;  ///< Of the volume if there is one, and else of the area.
  geometry::Point velocity{NAN, NAN};
  double area = NAN;
  double volume = NAN;
  double perimeter = NAN;
  double surface = NAN;
  double diameter = NAN;
  double length = NAN;
  double width = NAN;
  double circularity = NAN;
  double solidity = NAN;
  double neck = NAN;
  geometry::Contact contact;
  double spread = NAN;  ///< Its extent across the axis, or else along the first wall, or else its length.

  /// The volume if there is one, and else the area.
  [[nodiscard]] double amount() const { return std::isnan(volume) ? area : volume; }
};

/// What all bodies of a film are measured by.
struct Setting {
  const geometry::Shapes& shapes;       ///< As they were given, with both sections of each ring.
  std::optional<geometry::Point> axis;  ///< Its direction.
  double pixel;                         ///< 0 for exact outlines.
};

/// One sequence, tracked and measured.
struct MeasuredFilm {
  geometry::Tracks tracks;
  std::vector<BodyMeasures> bodies;  ///< For each of the tracks' bodies.
};

/// `film` is the setting's shapes with one section of each ring. Unless `is_film`, there is one frame, of any time.
[[nodiscard]] MeasuredFilm measure_film(const Setting& setting, const geometry::Shapes& film,
                                        std::span<const Index> frames, bool is_film, int threads);

}  // namespace shrom
#pragma GCC visibility pop
