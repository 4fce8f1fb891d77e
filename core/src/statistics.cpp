#include <shrom/core/statistics.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <numeric>

namespace shrom::core {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

double mean(std::span<const double> values) {
  if (values.empty()) return undefined;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double standard_deviation(std::span<const double> values) {
  if (values.size() < 2) return undefined;
  const double centre = mean(values);
  double sum = 0.0;
  for (const double value : values) sum += (value - centre) * (value - centre);
  return std::sqrt(sum / static_cast<double>(values.size() - 1));
}

double quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return undefined;
  assert(fraction >= 0.0 && fraction <= 1.0);
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  const double part = position - std::floor(position);
  if (part == 0.0) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return std::lerp(*below, above, part);
}

double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

}  // namespace shrom::core
