#pragma once

#include <shrom/geometry/tour.hpp>

namespace shrom::geometry {

/// The direction between the two points of an outline that lie furthest apart. Its sign means nothing.
[[nodiscard]] Point chord_direction(OutlineView outline);

/// The tour of one outline with cosine spacing, as in aerodynamics: its parameter is the angle t for which
/// (1 + cos t) / 2 is the position along the chord. Samples then crowd at the nose and at the tail, and those of any
/// two airfoils lie at the same stations. `chord` is a unit vector.
void space_by_cosine(OutlineView outline, const Point& chord, Tour& tour);

}  // namespace shrom::geometry
