#pragma once

#include <shrom/geometry/outline.hpp>

#include "jet.hpp"

namespace shrom::jet {

/// The silhouette of the bodies, `delay` after the jet's last step, in nozzle radii. Points crowd where it bends.
[[nodiscard]] geometry::Shape silhouette(const Jet& jet, double delay = 0.0);

}  // namespace shrom::jet
