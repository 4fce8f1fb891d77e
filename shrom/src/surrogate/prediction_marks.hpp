#pragma once

// A predicted outline carries error_bound and outside as its last two parameters. They say nothing of how it was made.

#include <shrom/prediction.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

void add_prediction_marks(Shapes& shapes, std::span<const double> errors, const std::vector<bool>& outside);
[[nodiscard]] bool has_prediction_marks(const Shapes& shapes);
void drop_prediction_marks(Shapes& shapes);

}  // namespace shrom
#pragma GCC visibility pop
