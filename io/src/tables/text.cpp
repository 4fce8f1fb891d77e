#include <shrom/core/error.hpp>
#include <shrom/io/text.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>

namespace shrom::io {
namespace {

const auto& utf8_codec() {
  return std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
}

std::optional<double> parse_plain_number(std::string_view text) {
  double value = 0.0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Whether the text is an integer with `mark` between its thousands, such as -12,345.
bool is_grouped(std::string_view text, char mark) {
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text[0] == '0') return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != mark : !is_digit(text[i])) return false;
  }
  return true;
}

/// The value of the text if `mark` is its decimal mark.
std::optional<double> parse_with_mark(std::string_view text, char mark) {
  if (text.size() > 400) return std::nullopt;
  std::string plain(text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0));
  if (plain.starts_with("\u2212")) plain.replace(0, 3, "-");
  const char other = mark == '.' ? ',' : '.';
  for (const std::string_view spacer : {"\u00a0", "\u202f", "'"}) {  // These too stand between thousands.
    for (std::size_t at = plain.find(spacer); at != std::string::npos; at = plain.find(spacer, at))
      plain.replace(at, spacer.size(), 1, other);
  }
  if (plain.find(other) != std::string::npos) {
    if (!is_grouped(std::string_view(plain).substr(0, plain.find(mark)), other)) return std::nullopt;
    if (plain.find(other, plain.find(mark)) != std::string::npos) return std::nullopt;
    std::erase(plain, other);
  }
  const bool fortran = plain.find(mark) != std::string::npos;  // "3d2" is a name, and "3.0d2" a number.
  for (char& c : plain) {
    if (c == mark) c = '.';
    if (fortran && (c == 'D' || c == 'd')) c = 'e';
  }
  return parse_plain_number(plain);
}

/// Takes the digits at the front of the text.
std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// A key whose plain order is the natural order of the name.
std::string natural_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    if (!is_digit(name[0])) {
      key += name[0] == '/' ? '\1' : lower_letter(name[0]);
      name.remove_prefix(1);
      continue;
    }
    std::string_view whole = take_digits(name);
    while (whole.starts_with('0')) whole.remove_prefix(1);
    key.append({'0', static_cast<char>(std::min<std::size_t>(whole.size(), 255))}).append(whole);
    if (name.size() > 1 && name[0] == '.' && is_digit(name[1])) {
      name.remove_prefix(1);
      key += take_digits(name);
    }
    key += '\0';
  }
  return key;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lower_letter);
  return lower;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t most = 60;
  std::u32string shown = to_utf32(text.substr(0, most));
  for (char32_t& c : shown) c = c < ' ' || (c >= 0x7f && c < 0xa0) ? U' ' : c;
  return shrom::text('"', to_utf8(shown), text.size() > most ? "...\"" : "\"");
}

void sort_naturally(std::vector<std::string>& names) {
  std::vector<std::pair<std::string, std::string>> keyed;
  keyed.reserve(names.size());
  for (const std::string& name : names) keyed.emplace_back(natural_key(name), name);
  std::ranges::sort(keyed);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = std::move(keyed[i].second);
}

std::u32string to_utf32(std::string_view text) {
  std::u32string wide(text.size(), U'\0');
  const auto* from = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* const end = from + text.size();
  char32_t* to = wide.data();
  while (from != end) {
    std::mbstate_t state{};
    utf8_codec().in(state, from, end, from, to, wide.data() + wide.size(), to);
    if (from == end) break;
    *to++ = U'\ufffd';
    ++from;
  }
  wide.resize(to - wide.data());
  return wide;
}

std::string to_utf8(std::u32string_view text) {
  std::u8string bytes(4 * text.size(), u8'\0');
  std::mbstate_t state{};
  const char32_t* from = text.data();
  char8_t* to = bytes.data();
  utf8_codec().out(state, from, from + text.size(), from, to, to + bytes.size(), to);
  require(from == text.data() + text.size(), "it holds text that is not Unicode");
  return {bytes.data(), to};
}

bool is_utf8(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; }) || to_utf8(to_utf32(text)) == text;
}

std::string_view text_content(std::string_view bytes) {
  require(bytes.substr(0, 4096).find('\0') == std::string_view::npos,
          "it is binary or UTF-16, and text must be saved as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")");
  while (bytes.starts_with("\ufeff")) bytes.remove_prefix(3);
  return bytes;
}

void append_number(std::string& out, double value) {
  char digits[32];
  const bool whole = std::abs(value) < 1e15 && value == std::trunc(value);  // 100000, and not 1e+05.
  const auto written = whole ? std::to_chars(digits, std::end(digits), static_cast<Index>(value))
                             : std::to_chars(digits, std::end(digits), std::isnan(value) ? std::abs(value) : value);
  out.append(digits, written.ptr);
}

std::string number_text(double value) {
  std::string digits;
  append_number(digits, value);
  return digits;
}

void DecimalMarks::learn(std::string_view cell) {
  const bool with_point = parse_with_mark(cell, '.').has_value();
  const bool with_comma = parse_with_mark(cell, ',').has_value();
  point |= with_point && !with_comma;
  comma |= with_comma && !with_point;
}

std::optional<double> parse_number(std::string_view text, DecimalMarks marks) {
  if (!marks.comma || text.find('.') == std::string_view::npos) {
    if (const auto plain = parse_plain_number(text)) return plain;
  }
  const auto with_comma = parse_with_mark(text, ',');
  if (with_comma && marks.comma && !marks.point) return with_comma;
  const auto with_point = parse_with_mark(text, '.');
  if (!with_point) return with_comma;
  if (!with_comma || with_comma == with_point || (marks.point && !marks.comma)) return with_point;
  return std::nullopt;
}

bool is_number(std::string_view text) { return parse_number(text).has_value(); }

std::optional<Index> parse_plain_integer(std::string_view text) {
  Index value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  if (std::to_string(value) != text) return std::nullopt;
  return value;
}

}  // namespace shrom::io
