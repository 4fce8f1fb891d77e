#pragma once

#include <shrom/core/index.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace shrom::report {

/// From the palettes of Okabe and Ito and of Paul Tol, which readers with any common colour blindness tell apart.
inline constexpr std::array category_colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
                                             "#d55e00", "#332288", "#ddcc77", "#882255"};

/// One attribute of the shapes as colours: a key for each shape, which stands for a category or a level.
struct Colouring {
  static constexpr std::uint8_t missing = 255;
  static constexpr Index levels = 64;
  static constexpr Index most_categories = 72;

  std::string name;
  std::vector<std::uint8_t> keys;
  std::vector<std::string> categories;  ///< Empty if the keys are levels from `low` to `high`.
  double low = 0.0;
  double high = 0.0;

  [[nodiscard]] Index key_count() const { return categories.empty() ? levels : std::ssize(categories); }
  [[nodiscard]] std::string colour(Index key) const;
};

/// Nothing if all shapes are alike in it. Empty text is missing; the rarest of too many categories become one.
[[nodiscard]] std::optional<Colouring> colour_by_text(std::string name, std::span<const std::string> values);
[[nodiscard]] std::optional<Colouring> colour_by_number(std::string name, std::span<const double> values);

}  // namespace shrom::report
