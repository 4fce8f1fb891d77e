#pragma once

#include <shrom/core/option.hpp>

#include "surrogate/outcomes/quantities.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// All that is asked of some quantities.
struct Wants {
  std::vector<Quantity> quantities;
  std::vector<Range> limits;       ///< For each.
  std::vector<double> directions;  ///< For each: 1 for the greatest, -1 for the least, and 0 for neither.

  /// Reads Q=X, Q<=X, Q>=X, Q=max, Q=min and outcome=NAME. `tolerance` is that of DesignOptions. Throws InputError.
  Wants(std::span<const std::string> words, std::span<const Quantity> known, double tolerance);

  /// That all limits hold. Quantities are taken to be independent, but for the gates that they share.
  [[nodiscard]] double chance(std::span<const QuantityBelief> beliefs) const;
  /// The sum of the quantities that are to be extreme, each towards its direction and over its range in the runs.
  [[nodiscard]] double merit(std::span<const QuantityBelief> beliefs) const;

 private:
  void read(std::string_view word, std::span<const Quantity> known, double tolerance);
  void want_regime(std::string_view name, std::span<const Quantity> known);
  void add(const Quantity& quantity, Range range, double direction = 0.0);
};

}  // namespace shrom
#pragma GCC visibility pop
