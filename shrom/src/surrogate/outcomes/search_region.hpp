#pragma once

#include <shrom/design.hpp>
#include <shrom/outcomes.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// The settings that bounds leave open, as a unit cube: a part from 0 to 1 along each parameter.
struct SearchRegion {
  ParameterSpace space;  ///< With the bounds as its ranges.
  double time;           ///< At which the main drop is measured.

  /// Throws InputError for a bound that cannot be met. One beyond the sampled range gets a notice.
  SearchRegion(const Outcomes& outcomes, std::span<const Bound> bounds, const Execution& execution);

  [[nodiscard]] bool is_free(Index p) const { return space.parameters[p].low < space.parameters[p].high; }
  /// One point of the cube a row. Each name of a category has an equal stretch.
  [[nodiscard]] Matrix settings_at(const MatrixView& parts) const;
  /// Points spread evenly at random.
  [[nodiscard]] Matrix random_parts(Index count, Index seed) const;
};

/// A column for each parameter, with categories by their names.
[[nodiscard]] io::Columns settings_table(const ParameterSpace& space, const MatrixView& settings);

}  // namespace shrom
#pragma GCC visibility pop
