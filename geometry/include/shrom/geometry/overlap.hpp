#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// Intersection over union of the areas inside two shapes, where they lie. Exact along each of `lines` scan lines,
/// which cross the shapes' longer side; with the default, the result is good to about 1e-3. A hole is not inside.
/// Two empty shapes give 0.
[[nodiscard]] double iou(ShapeView a, ShapeView b, Index lines = 256);

}  // namespace shrom::geometry
