#pragma once

#include "analysis/measurement/body_measures.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// What came of one sequence. What did not happen, or does not apply, is NaN.
struct RunSummary {
  double breakup_time = NAN;
  double satellites = 0.0;       ///< The most in any frame.
  double satellite_share = 0.0;  ///< The greatest in any frame.
  double final_satellites = 0.0;
  double max_spread = NAN;
  double drift = NAN;  ///< The greatest change of the summed amount from the first frame's, as a part of that.
};

[[nodiscard]] RunSummary summarise_run(const MeasuredFilm& film, const geometry::Domain& domain);

/// Halfway between the two frames.
[[nodiscard]] double time_of(const geometry::Event& event, const geometry::Tracks& tracks);

}  // namespace shrom
#pragma GCC visibility pop
