#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// A stray holds under a tenth of the shape's area, and lies over 2.5 diameters from every body that holds more.
/// Returns whether there is any; if so, `rest` is the shape without them.
bool without_strays(ShapeView shape, Shape& rest);

}  // namespace shrom::geometry
