#pragma once

// The small bodies of a shape that a code may do without.

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// A stray holds under a tenth of the shape's area, and lies over 2.5 diameters from every body that holds more.
/// Returns whether there is any; if so, `rest` is the shape without them.
bool without_strays(ShapeView shape, Shape& rest);

/// Sets `rest` to the `count` contours that enclose the most area, in their order. A hole so never outlasts its body.
void keep_largest(ShapeView shape, Index count, Shape& rest);

/// Whether the bodies beyond the `most` largest are more than specks: together they hold over 2% of the area.
[[nodiscard]] bool is_crowded(ShapeView shape, Index most);

}  // namespace shrom::geometry
