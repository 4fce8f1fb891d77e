#pragma once

// What came of each run of a campaign, in numbers. docs/sweeps.md says how they are predicted at other settings.

#include <shrom/campaign.hpp>
#include <shrom/core/execution.hpp>
#include <shrom/measures.hpp>

namespace shrom {

/// Measurements only: the Gaussian processes are fitted when they are asked for. One run a row; NaN for none.
struct Outcomes {
  ParameterSpace space;
  Matrix settings;
  /// The columns of `measure`'s summary, satellite_volume, the yes/no outcomes as 1 and 0, and for some of those
  /// NAME_margin: how far the run was from the other answer.
  std::vector<std::string> run_names;
  Matrix run_values;
  std::vector<std::string> drop_names;  ///< The columns of `measure`'s bodies, here of the main drop.
  std::vector<double> times;            ///< Ascending.
  MatrixF drop_values;                  ///< All names at the first time, then all at the second, and so on.

  [[nodiscard]] Index runs() const { return settings.rows(); }
  /// The listed runs alone, in the same space.
  [[nodiscard]] Outcomes select(std::span<const Index> rows) const;
};

/// Measures the runs of a campaign, or a seeded sample of a large one. Returns nothing unless there are five runs, and
/// a parameter that varies. Throws InputError if they cannot be measured.
[[nodiscard]] std::optional<Outcomes> record_outcomes(const geometry::Shapes& shapes, const Execution& execution = {});

// A score is a set of figures. For a yes/no outcome Q, outcome_Q_right is the share of runs that are predicted rightly.
// For a number, outcome_Q_error is the root mean square error, and outcome_Q_covered the share of runs within their
// band. outcome_Q_plain is the first figure for always giving the commoner answer, or the mean. outcome_runs counts the
// runs that were scored, and outcome_known_runs those that each was predicted from.

/// Predicts each of `folds` parts of the runs from the others, with everything fitted anew. `folds` is 2 or more; 0
/// chooses a split that takes under a second. Quantities that do not vary get no figures.
[[nodiscard]] Figures cross_validate(const Outcomes& outcomes, Index folds = 0, int threads = 0);
/// Scores the runs among the shapes, but for those at a known setting. Empty if there is none.
[[nodiscard]] Figures score_outcomes(const Outcomes& known, const geometry::Shapes& shapes,
                                     const Execution& execution = {});

}  // namespace shrom
