#include "shapes/folders/name_times.hpp"

#include <shrom/core/error.hpp>
#include <shrom/io/file.hpp>
#include <shrom/io/text.hpp>

#include <algorithm>
#include <map>

namespace shrom::io {
namespace {

/// A name cut into its numbers, and the text around them with # in their places.
struct NumberedName {
  std::string frame;
  std::vector<std::string> numbers;

  explicit NumberedName(const std::string& name) {
    const auto is_digit_at = [&](std::size_t i) { return i < name.size() && is_digit(name[i]); };
    const auto is_among = [&](std::size_t i, std::string_view signs) {
      return i < name.size() && signs.find(name[i]) != std::string_view::npos;
    };
    const auto past_digits = [&](std::size_t i) {
      return std::min(name.find_first_not_of("0123456789", i), name.size());
    };
    for (std::size_t i = 0; i < name.size();) {
      // A hyphen parts words. It is a minus only behind another such sign.
      const bool is_minus = name[i] == '-' && is_digit_at(i + 1) && (i == 0 || is_among(i - 1, "-_="));
      if (!is_minus && !is_digit_at(i)) {
        frame += name[i++];
        continue;
      }
      std::size_t end = past_digits(i + 1);
      if (is_among(end, ".") && is_digit_at(end + 1)) end = past_digits(end + 1);
      if (is_among(end, "eE") && is_among(end + 1, "+-") && is_digit_at(end + 2)) end = past_digits(end + 2);
      numbers.push_back(name.substr(i, end - i));
      frame += '#';
      i = end;
    }
  }
};

bool has_fraction(const std::string& number) { return number.find_first_of(".eE") != std::string::npos; }

/// Which number of names with one frame is the time, if any.
std::optional<std::size_t> place_of_time(std::span<const NumberedName> names, const std::filesystem::path& example) {
  std::vector<std::size_t> varying;
  for (std::size_t k = 0; k < names[0].numbers.size(); ++k) {
    const auto differs = [&](const NumberedName& name) { return name.numbers[k] != names[0].numbers[k]; };
    if (std::ranges::any_of(names, differs)) varying.push_back(k);
  }
  if (!names[0].frame.ends_with('#')) return std::nullopt;
  if (varying.size() == 1) return varying[0];
  const std::size_t last = varying.empty() ? names[0].numbers.size() - 1 : varying.back();
  const auto is_fractional = [&](std::size_t k) {
    return std::ranges::any_of(names, [&](const NumberedName& name) { return has_fraction(name.numbers[k]); });
  };
  const std::string& frame = names[0].frame;
  const bool follows_a_number = frame.size() > 2 && frame.end()[-3] == '#' && last + 1 == names[0].numbers.size();
  if (!follows_a_number || is_fractional(last) || !is_fractional(last - 1)) return last;
  require(varying.empty(), example.string(),
          ": it is not clear which number of its name is the time; say so with option `pattern=interface-{time}-*`, or "
          "the like");
  return std::nullopt;
}

}  // namespace

std::vector<std::optional<double>> times_in_names(std::span<const std::filesystem::path> files) {
  std::map<std::string, std::vector<std::size_t>> alike;
  for (std::size_t i = 0; i < files.size(); ++i) alike[NumberedName(stem_of(files[i])).frame].push_back(i);
  std::vector<std::optional<double>> times(files.size());
  for (const auto& [frame, members] : alike) {
    std::vector<NumberedName> names;
    for (const std::size_t i : members) names.emplace_back(stem_of(files[i]));
    const std::optional<std::size_t> place = place_of_time(names, files[members[0]]);
    for (std::size_t k = 0; place && k < members.size(); ++k)
      times[members[k]] = parse_number(names[k].numbers[*place]);
  }
  return times;
}

}  // namespace shrom::io
