#include <shrom/core/option.hpp>

#include <array>
#include <cctype>
#include <charconv>

namespace shrom {
namespace {

template <class T>
T parse_as(std::string_view word, Range range) {
  const double number = parse_number(word, range);
  require(std::is_floating_point_v<T> || (number == std::floor(number) && std::abs(number) <= 0x1p53), "'", word,
          "' is not a whole number of up to 15 digits");
  return static_cast<T>(number);
}

template <class T>
std::string spell(T number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

template <class T>
Option number_option(std::string name, T& value, Range range, std::string help) {
  return {std::move(name), std::is_integral_v<T> ? "N" : "X", std::move(help), [&value] { return spell(value); },
          [&value, range](std::string_view word) { value = parse_as<T>(word, range); }};
}

template <class T>
Option list_option(std::string name, std::vector<T>& values, Range range, std::string help) {
  const auto get = [&values] {
    std::vector<std::string> words(values.size());
    std::ranges::transform(values, words.begin(), spell<T>);
    return joined(words, ",");
  };
  const auto set = [&values, range](std::string_view list) {
    values.clear();
    for (const std::string_view word : split(list, ',')) values.push_back(parse_as<T>(word, range));
  };
  return {std::move(name), std::is_integral_v<T> ? "N,..." : "X,...", std::move(help), get, set};
}

/// The words between white space. What stands in double quotes is kept together, and loses them.
std::vector<std::string> words_of(std::string_view settings) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (const unsigned char letter : settings) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted || std::isspace(letter) == 0) {
      words.back() += static_cast<char>(letter);
    } else {
      words.emplace_back();
    }
  }
  require(!quoted, "a quotation mark in the options is never closed");
  std::erase(words, "");
  return words;
}

}  // namespace

std::vector<std::string_view> split(std::string_view list, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; !list.empty() && begin <= list.size(); begin += parts.back().size() + 1) {
    parts.push_back(list.substr(begin, list.find(separator, begin) - begin));
  }
  return parts;
}

double parse_number(std::string_view word, Range range) {
  double number = 0.0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  require(error == std::errc() && end == word.data() + word.size() && std::isfinite(number), "'", word,
          "' is not a number");
  require(number >= range.low, "it must be at least ", range.low, ", not ", word);
  require(number <= range.high, "it must be at most ", range.high, ", not ", word);
  return number;
}

Index parse_choice(std::string_view word, std::string_view choices) {
  const std::vector<std::string_view> names = split(choices, '|');
  const auto found = std::ranges::find_if(names, [&](std::string_view name) {
    return std::ranges::equal(name, word,
                              [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); });
  });
  require(found != names.end(), "'", word, "' is not one of ", choices);
  return found - names.begin();
}

Option option(std::string name, bool& value, std::string help) {
  return {std::move(name), "", std::move(help), [&value] { return value ? "on" : "off"; },
          [&value](std::string_view word) { value = parse_choice(word, "off|on|false|true|0|1") % 2 == 1; }};
}

Option option(std::string name, Index& value, Range range, std::string help) {
  return number_option(std::move(name), value, range, std::move(help));
}

Option option(std::string name, double& value, Range range, std::string help) {
  return number_option(std::move(name), value, range, std::move(help));
}

Option option(std::string name, std::vector<Index>& values, Range range, std::string help) {
  return list_option(std::move(name), values, range, std::move(help));
}

Option option(std::string name, std::vector<double>& values, Range range, std::string help) {
  return list_option(std::move(name), values, range, std::move(help));
}

Option option(std::string name, std::string& value, std::string form, std::string help) {
  return {std::move(name), std::move(form), std::move(help), [&value] { return value; },
          [&value](std::string_view word) { value = word; }};
}

void set_option(std::span<const Option> options, std::string_view name, std::string_view value) {
  const auto found = std::ranges::find(options, name, &Option::name);
  require(found != options.end(), "there is no option '", name, "'");
  with_place([&] { return text("option ", name); }, [&] { found->set(value); });
}

void set_options(std::span<const Option> options, std::string_view settings) {
  for (const bool recipes : {true, false}) {
    for (const std::string& word : words_of(settings)) {
      const std::size_t equals = word.find('=');
      require(equals != std::string::npos, "'", word, "' is not of the form name=value");
      if (word.starts_with("recipe=") == recipes) set_option(options, word.substr(0, equals), word.substr(equals + 1));
    }
  }
}

}  // namespace shrom
