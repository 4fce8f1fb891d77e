#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace shrom {

/// Values by the name of their measure. One that does not apply is absent or NaN.
using Figures = std::map<std::string, double>;

/// What a figure of an evaluation means.
struct Measure {
  std::string_view group;
  std::string_view name;
  std::string_view good;    ///< The best value, or empty if none is better than another.
  std::string_view chance;  ///< That of a model which carries no information, or empty.
  std::string_view meaning;
};

/// Every measure of evaluate(), in the order of its table.
[[nodiscard]] std::span<const Measure> measures();

/// The named figure, or NaN.
[[nodiscard]] double figure(const Figures& figures, std::string_view name);

}  // namespace shrom
