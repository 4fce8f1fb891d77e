#pragma once

// The tutorial's data: simulated inkjet drops, in micrometres and microseconds.

#include <shrom/representation.hpp>

namespace shrom::tutorial {

/// 600 frames of 40 shots, each shot with another waveform.
[[nodiscard]] Shapes drops();

/// One shot at the given moments.
[[nodiscard]] Shapes film(std::vector<double> times);

/// The SRVF of each shape, one a row: 160 points, x and y in turn.
[[nodiscard]] MatrixF srvfs_of(const Shapes& shapes, const RepresentationOptions& options = {});

}  // namespace shrom::tutorial
