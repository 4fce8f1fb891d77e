#pragma once

// Maps of a campaign's outcomes over its parameters, and the runs to make next. See docs/sweeps.md.

#include <shrom/design.hpp>
#include <shrom/outcomes.hpp>

#include <array>

namespace shrom {

/// What the column `outcome` may hold. A run is of the last that applies to it.
inline constexpr std::array outcome_names{"one drop", "break-up", "satellites", "rebound"};

struct SweepOptions {
  std::string over;           ///< One parameter, or two with a comma. Empty: the first two that are free to vary.
  std::vector<Bound> bounds;  ///< Limit or fix parameters. "time" fixes when the main drop is measured.
  Index nodes = 50;           ///< Along each parameter that is no category.
  std::string plot;           ///< The quantity of chief interest, to draw and to suggest runs for. Empty: the outcome.
  Index suggest = 0;          ///< How many runs to suggest.
  Index seed = 0;             ///< Of the candidates for those.
};

[[nodiscard]] std::vector<Option> options_of(SweepOptions& options);

struct Sweep {
  struct Axis {
    ParameterSpace::Parameter parameter;
    std::vector<double> nodes;
    std::vector<double> runs;       ///< Where each known run lies along it.
    std::vector<double> suggested;  ///< And each suggested one.
  };
  std::vector<Axis> axes;  ///< One or two. The first varies fastest in `map`.
  /// A row a node: each parameter, outcome and outcome_chance, Q_chance for each yes/no outcome, and Q, Q_low and
  /// Q_high for each number. The band is to hold nine runs in ten. A Q that is also a parameter's name becomes
  /// predicted_Q.
  io::Columns map;
  io::Columns suggestions;        ///< A row a run, most instructive first, with a column for each parameter.
  std::vector<std::string> held;  ///< NAME=VALUE for each other parameter that the campaign varied.

  std::string plotted;           ///< The column of `map` that the option `plot` stands for.
  std::vector<double> observed;  ///< Its value in each known run; for the outcome, a position in outcome_names.
};

/// The model's outcomes. Throws InputError, with what it takes to have them, if it has none.
[[nodiscard]] const Outcomes& outcomes_of(const Model& model);

/// Throws InputError for a name that is unknown. Bounds beyond the sampled range get a notice.
[[nodiscard]] Sweep sweep(const Outcomes& outcomes, const SweepOptions& options = {}, const Execution& execution = {});

}  // namespace shrom
