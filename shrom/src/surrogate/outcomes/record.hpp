#pragma once

#include <shrom/io/archive.hpp>
#include <shrom/outcomes.hpp>
#include <shrom/summary.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// Straight between the values at two times, or the nearer if the other is NaN. The ends hold.
[[nodiscard]] double value_at_time(std::span<const double> times, std::span<const double> values, double time);

/// A seeded sample of the runs that is quick to measure and to krige: all of them, unless they are many.
[[nodiscard]] Runs affordable_runs(Runs runs);
/// Measures the runs, with the main drop at the given times, or if there are none at times that span the runs.
[[nodiscard]] Outcomes measure_runs(const geometry::Shapes& shapes, const Runs& runs, std::vector<double> times,
                                    const Execution& execution);

/// The stage of a fit: records the outcomes, and adds their scores to the summary. Shapes that cannot be measured
/// get a remark there, and do not stop the fit.
[[nodiscard]] std::optional<Outcomes> fit_outcomes(const geometry::Shapes& shapes, Summary& summary,
                                                   const Execution& execution);

/// The arrays under outcomes/ in a model's file.
void add_outcomes(io::ArchiveWriter& archive, const Outcomes& outcomes);
/// Nothing if there are none. Throws InputError if they do not fit each other.
[[nodiscard]] std::optional<Outcomes> read_outcomes(const io::Archive& archive);

}  // namespace shrom
#pragma GCC visibility pop
