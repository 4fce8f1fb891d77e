#pragma once

// A list of points is an outline only if it goes along one curve, once.

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// The outlines that a list of points stands for. Mostly that is the list itself. Rings that each come back to their
/// own first point are parted, and points that are out of order are sorted if they go round their middle in one smooth
/// curve. Throws InputError for any other tangle. A small twist, as a hand makes in closing an outline, is none.
[[nodiscard]] Shape in_order(OutlineView points);

/// Whether the points cut across their own path again and again, as no twisted outline does.
[[nodiscard]] bool is_shuffled(OutlineView points);

}  // namespace shrom::geometry
