#pragma once

#include <shrom/core/index.hpp>

#include <concepts>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace shrom::cli {

/// A JSON object, for writing only. Its text is also safe inside an HTML script element.
class Json {
 public:
  /// Adds a member, or replaces it: a bool, a number (null if not finite), text, an object, or a range of any of these.
  template <class Value>
  Json& set(std::string_view key, const Value& value) {
    return set_text(key, spell(value));
  }

  [[nodiscard]] std::string text() const;

 private:
  template <class Value>
  static std::string spell(const Value& value) {
    if constexpr (std::same_as<Value, Json>) {
      return value.text();
    } else if constexpr (std::same_as<Value, bool>) {
      return value ? "true" : "false";
    } else if constexpr (std::integral<Value>) {
      return std::to_string(value);
    } else if constexpr (std::floating_point<Value>) {
      return number(value);
    } else if constexpr (std::convertible_to<Value, std::string_view>) {
      return quoted(value);
    } else {
      std::string list = "[";
      for (const auto& item : value) (list += list.size() > 1 ? "," : "") += spell(item);
      return list + "]";
    }
  }

  template <class Real>
  static std::string number(Real value);
  static std::string quoted(std::string_view words);
  Json& set_text(std::string_view key, std::string value);

  std::vector<std::pair<std::string, std::string>> members_;
};

}  // namespace shrom::cli
