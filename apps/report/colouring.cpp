#include "colouring.hpp"

#include <shrom/core/error.hpp>
#include <shrom/io/text.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace shrom::report {

std::string Colouring::colour(Index key) const {
  if (key == missing) return "#b4bcc6";
  if (!categories.empty()) return category_colours[key % category_colours.size()];
  // Stops along viridis, short of its palest yellow.
  constexpr int stops[][3] = {{68, 1, 84},    {65, 68, 135},  {42, 120, 142},
                              {34, 168, 132}, {122, 209, 81}, {240, 220, 30}};
  const double along = static_cast<double>(key) / (levels - 1) * 5;
  const int stop = std::min(4, static_cast<int>(along));
  long rgb = 1;  // The leading digit keeps the zeros after it.
  for (int c = 0; c < 3; ++c)
    rgb = 256 * rgb + std::lround(std::lerp(stops[stop][c], stops[stop + 1][c], along - stop));
  return "#" + text(std::hex, rgb).substr(1);
}

std::optional<Colouring> colour_by_text(std::string name, std::span<const std::string> values) {
  std::map<std::string_view, Index> counts;
  for (const std::string& value : values) ++counts[value];
  if (counts.size() < 2) return std::nullopt;
  counts.erase("");
  Colouring colouring{std::move(name)};
  std::vector<std::string>& categories = colouring.categories;
  for (const auto& [value, count] : counts) categories.emplace_back(value);
  const bool pooled = std::ssize(categories) > Colouring::most_categories;
  if (pooled) {
    std::ranges::stable_sort(categories, std::greater(), [&](const std::string& value) { return counts[value]; });
    categories.resize(Colouring::most_categories - 1);
  }
  io::sort_naturally(categories);

  std::map<std::string_view, std::uint8_t> keys{{"", Colouring::missing}};
  for (std::size_t k = 0; k < categories.size(); ++k) keys[categories[k]] = k;
  for (const std::string& value : values) {
    const auto found = keys.find(value);
    colouring.keys.push_back(found != keys.end() ? found->second : categories.size());
  }
  if (pooled) categories.push_back(text(counts.size() - categories.size(), " others"));
  return colouring;
}

std::optional<Colouring> colour_by_number(std::string name, std::span<const double> values) {
  Colouring colouring{.name = std::move(name), .low = HUGE_VAL, .high = -HUGE_VAL};
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    colouring.low = std::min(colouring.low, value);
    colouring.high = std::max(colouring.high, value);
  }
  if (colouring.low >= colouring.high) return std::nullopt;
  for (const double value : values) {
    const double part = (value - colouring.low) / (colouring.high - colouring.low);
    colouring.keys.push_back(std::isfinite(value) ? std::lround(part * (Colouring::levels - 1)) : Colouring::missing);
  }
  return colouring;
}

}  // namespace shrom::report
