#pragma once

#include "atlas.hpp"

namespace shrom::report {

/// The report: one HTML file that needs nothing else. It plays the sequences of `sequences`, and names `sources`.
[[nodiscard]] std::string page(const Atlas& atlas, const Shapes& sequences, std::string_view title,
                               std::string_view sources, const Execution& execution);

}  // namespace shrom::report
