#pragma once

#include <shrom/sweep.hpp>

namespace shrom::report {

/// The sweep's plotted column as SVG, with the runs, the suggested runs and what is uncertain. Over one parameter it is
/// a curve, or the chance of each outcome; over two it is a map.
[[nodiscard]] std::string sweep_figure(const Sweep& sweep);

}  // namespace shrom::report
