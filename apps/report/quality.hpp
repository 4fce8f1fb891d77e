#pragma once

// The parts of the page that need no script, as HTML.

#include "atlas.hpp"

namespace shrom::report {

/// Scores beside the baselines', losses, reconstructions, clusters and screening.
[[nodiscard]] std::string quality_html(const Atlas& atlas, const Execution& execution);

/// Predicted against true values and shapes. Empty if the shapes lack the model's parameters.
[[nodiscard]] std::string predictions_html(const Atlas& atlas, const Execution& execution);

/// A count with commas between its thousands.
[[nodiscard]] std::string counted(Index count);

}  // namespace shrom::report
