#include "json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

namespace shrom::cli {

template <class Real>
std::string Json::number(Real value) {
  if (!std::isfinite(value)) return "null";
  if (value == std::trunc(value) && std::abs(value) < 1e15) return std::to_string(std::llround(value));
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

template std::string Json::number(float);
template std::string Json::number(double);

std::string Json::quoted(std::string_view words) {
  std::string result = "\"";
  for (const char letter : words) {
    if (letter == '"' || letter == '\\') {
      (result += '\\') += letter;
    } else if (static_cast<unsigned char>(letter) < 0x20 || letter == '<') {
      std::array<char, 8> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned char>(letter));
      result += escape.data();
    } else {
      result += letter;
    }
  }
  return result + '"';
}

Json& Json::set_text(std::string_view key, std::string value) {
  std::erase_if(members_, [&](const auto& member) { return member.first == key; });
  members_.emplace_back(key, std::move(value));
  return *this;
}

std::string Json::text() const {
  std::string object = "{";
  for (const auto& [key, value] : members_) ((object += object.size() > 1 ? ", " : "") += quoted(key) + ": ") += value;
  return object + "}";
}

}  // namespace shrom::cli
