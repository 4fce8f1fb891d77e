#pragma once

#include "jet.hpp"

#include <array>

namespace shrom::jet {

/// Three pulses: their voltages, their widths, and the two dwells between them, in volts and microseconds.
using Waveform = std::array<double, 8>;

inline constexpr std::array parameter_names{"V1", "V2", "V3", "w1", "w2", "w3", "d1", "d2"};
/// The ranges that a campaign samples.
inline constexpr Waveform lowest{-100, 8, -30, 18, 10, 1, 5, 5};
inline constexpr Waveform highest{-55, 16, -5, 32, 14, 31, 7, 7};

/// The solver's units, for an ink of 1000 kg/m^3 and 35 mN/m.
inline constexpr double nozzle_micrometres = 20.0;
inline constexpr double capillary_microseconds = 15.0;

/// The jet at the moment that it leaves the nozzle.
[[nodiscard]] Jet eject(const Waveform& waveform, double ohnesorge);

}  // namespace shrom::jet
