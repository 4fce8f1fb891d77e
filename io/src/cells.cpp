#include <shrom/core/error.hpp>

#include "rows.hpp"

#include <algorithm>
#include <cmath>

namespace shrom::io {

bool is_missing(std::string_view cell) {
  static constexpr std::string_view words[] = {"", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "-", "?"};
  return cell.size() <= 4 && std::ranges::count(words, lower_case(cell)) > 0;
}

double cell_number(std::string_view cell, DecimalMarks marks, Missing missing) {
  const std::optional<double> value = parse_number(trim(cell), marks);
  if (value && std::isfinite(*value)) return *value;
  if (missing == Missing::allowed && is_missing(cell)) return NAN;
  require(!cell.empty(), "the number is missing");
  require(!value, excerpt(cell), " is not a finite number");
  require(!is_number(cell), excerpt(cell), " may have a decimal mark or a mark between thousands; ",
          "settle it with --decimal comma or --decimal point");
  refuse(excerpt(cell), " is not a number");
}

bool needs_apostrophe(std::string_view text) {
  const std::string_view bare = text.substr(std::min(text.find_first_not_of("' "), text.size()));
  if (bare.empty() || std::string_view("=+-@\t\r").find(bare[0]) == std::string_view::npos) return false;
  return bare[0] != '-' || bare.find_first_not_of("0123456789.", 1) != std::string_view::npos;
}

std::string cell_text(std::string_view cell) {
  if (!is_utf8(cell)) refuse(excerpt(cell), " is not UTF-8; save the file as UTF-8 (\"CSV UTF-8\" in a spreadsheet)");
  return std::string(cell.substr(cell.starts_with('\'') && needs_apostrophe(cell) ? 1 : 0));
}

}  // namespace shrom::io
