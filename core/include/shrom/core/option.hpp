#pragma once

#include <shrom/core/error.hpp>
#include <shrom/core/index.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace shrom {

/// A setting, bound to a variable and spelled as text. One list of these serves the command line, its help, the
/// model file, studies and the C interface.
struct Option {
  std::string name;  ///< In lower case with hyphens.
  std::string form;  ///< Of the value, as help shows it: "N", "a|b". Empty for a switch, which is on or off.
  std::string help;
  std::function<std::string()> get;
  std::function<void(std::string_view)> set;  ///< Throws InputError, with the cause, if the value will not do.
};

/// The values that a number may take, both ends included.
struct Range {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

[[nodiscard]] Option option(std::string name, bool& value, std::string help);
[[nodiscard]] Option option(std::string name, Index& value, Range range, std::string help);
[[nodiscard]] Option option(std::string name, double& value, Range range, std::string help);
/// Lists are separated by commas.
[[nodiscard]] Option option(std::string name, std::vector<Index>& values, Range range, std::string help);
[[nodiscard]] Option option(std::string name, std::vector<double>& values, Range range, std::string help);
[[nodiscard]] Option option(std::string name, std::string& value, std::string form, std::string help);

/// The position of `word` among the `choices`, which are separated by '|'. Letter case does not matter.
[[nodiscard]] Index parse_choice(std::string_view word, std::string_view choices);
/// The parts of `list` between the separators. None if it is empty.
[[nodiscard]] std::vector<std::string_view> split(std::string_view list, char separator);
/// The whole of `word` as a finite number in the range.
[[nodiscard]] double parse_number(std::string_view word, Range range = {});

/// An enumeration, whose values are named in their order by `choices`.
template <class Enum>
[[nodiscard]] Option choice(std::string name, Enum& value, const char* choices, std::string help) {
  return {std::move(name), choices, std::move(help),
          [&value, choices] { return std::string(split(choices, '|')[static_cast<std::size_t>(value)]); },
          [&value, choices](std::string_view word) { value = static_cast<Enum>(parse_choice(word, choices)); }};
}

/// Sets the option of that name. Throws InputError if there is none, or the value will not do.
void set_option(std::span<const Option> options, std::string_view name, std::string_view value);
/// The same for "name=value" pairs between spaces or line ends. A value with spaces stands in double quotes.
/// An option named "recipe" is set before the others.
void set_options(std::span<const Option> options, std::string_view settings);

}  // namespace shrom
