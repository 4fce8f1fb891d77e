#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// The outlines of the regions where a field is above `level`, by marching squares with linear interpolation. The
/// entry in row y and column x lies at (x, y). Entries that meet at a corner are joined, and a region at the field's
/// edge is closed half a step outside it. A hole is filled with whatever lies in it, or else is a contour that runs
/// the other way round. The field must be finite.
[[nodiscard]] Shape trace_level(const MatrixViewF& field, float level, Holes holes = Holes::keep);

}  // namespace shrom::geometry
