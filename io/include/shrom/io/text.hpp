#pragma once

#include <shrom/core/index.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shrom::io {

[[nodiscard]] inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
[[nodiscard]] inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

[[nodiscard]] inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// ASCII letters in lower case, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);

/// The text in quotes for a message: cut short, and without control characters.
[[nodiscard]] std::string excerpt(std::string_view text);

/// Orders names as people do: "frame2" before "frame10", and "t0.25" before "t0.5".
void sort_naturally(std::vector<std::string>& names);

/// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::u32string to_utf32(std::string_view text);
/// Throws InputError for a value that is no character.
[[nodiscard]] std::string to_utf8(std::u32string_view text);
[[nodiscard]] bool is_utf8(std::string_view text);

/// The content of a text file without its byte order mark. Throws InputError if it is binary or UTF-16.
[[nodiscard]] std::string_view text_content(std::string_view bytes);

/// Appends the shortest digits that read back as the same number.
void append_number(std::string& out, double value);
[[nodiscard]] std::string number_text(double value);

/// What a file has shown about its decimal mark. Alone, "1,234" may be about one or about a thousand.
struct DecimalMarks {
  bool point = false;
  bool comma = false;

  /// Takes note of a number that can be read in one way only.
  void learn(std::string_view cell);
};

/// Reads a number as people write it: with either decimal mark, marks between thousands, a plus sign, a typographic
/// minus or Fortran's D. Empty if the text is no number, or if the marks leave its value in doubt.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, DecimalMarks marks = {.point = true});

/// Whether the text is a number under either decimal mark.
[[nodiscard]] bool is_number(std::string_view text);

/// The integer that would be written as exactly this text: "7", but not "007".
[[nodiscard]] std::optional<Index> parse_plain_integer(std::string_view text);

}  // namespace shrom::io
