#pragma once

#include <shrom/core/index.hpp>

#include <vector>

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

inline constexpr Index unassigned = -1;

/// A column that a row may take.
struct Offer {
  Index column;  ///< Its number.
  double cost;   ///< What the row pays for it.
};

/// For each row, the column that it takes, or `unassigned`. No column is taken twice, and the sum of the costs is the
/// least there is. Taking none costs nothing, so only offers below zero matter.
[[nodiscard]] std::vector<Index> assign_least_cost(const std::vector<std::vector<Offer>>& offers, Index columns);

}  // namespace shrom::geometry
#pragma GCC visibility pop
