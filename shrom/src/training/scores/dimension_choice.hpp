#pragma once

#include <shrom/fit.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

struct DimensionChoice {
  Index dimension;
  std::string reason;  ///< For the summary.
};

/// The least dimension at which a short fit goes nine tenths of the way from one mean shape for all to the best that
/// the features allow, in mean held-out IoU. The other options are as given.
[[nodiscard]] DimensionChoice choose_dimension(const Shapes& shapes, FitOptions options, const FitControl& control);

}  // namespace shrom
#pragma GCC visibility pop
