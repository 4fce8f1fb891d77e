#pragma once

#include "shapes/formats.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// What a file says about its lists of points.
enum class Lists {
  contours,        ///< Each is one contour. It may be as twisted as a decoder leaves it.
  one_shape_each,  ///< Several closed rings in one are the bodies of a shape.
  any_shapes       ///< Nothing, so they are shapes of their own.
};

/// Replaces each contour by geometry::in_order of it, for formats that do not promise an order. Shapes that are to be
/// parted must have no attributes yet.
void put_in_order(Shapes& shapes, Lists lists, Reading& reading);

}  // namespace shrom::io
#pragma GCC visibility pop
