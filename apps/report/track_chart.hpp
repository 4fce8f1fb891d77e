#pragma once

#include <shrom/measurement.hpp>

namespace shrom::report {

/// A column of the bodies' table against time, as the text of an SVG file: a panel for each sequence, a line for each
/// track, and a mark for each split, merge, attachment and detachment. It shows the first two dozen sequences.
/// Throws InputError if there is no such column, or it has no value at any time.
[[nodiscard]] std::string track_chart(const Measurement& measured, const std::string& column);

}  // namespace shrom::report
