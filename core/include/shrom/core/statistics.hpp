#pragma once

#include <span>
#include <vector>

namespace shrom::core {

// Each returns NaN when there are too few values.

[[nodiscard]] double mean(std::span<const double> values);
/// With denominator n - 1.
[[nodiscard]] double standard_deviation(std::span<const double> values);
/// Linear between the order statistics, for `fraction` in [0, 1].
[[nodiscard]] double quantile(std::vector<double> values, double fraction);
[[nodiscard]] double median(std::vector<double> values);

}  // namespace shrom::core
