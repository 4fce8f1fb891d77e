#pragma once

#include "surrogate/outcomes/quantities.hpp"
#include "surrogate/outcomes/search_region.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// The settings in the region whose runs would teach most about the predictor's quantities: for an answer, about where
/// it changes. One a row, the most instructive first.
[[nodiscard]] Matrix suggest_runs(const Outcomes& outcomes, const QuantityPredictor& subjects,
                                  const SearchRegion& region, Index count, Index seed);

}  // namespace shrom
#pragma GCC visibility pop
