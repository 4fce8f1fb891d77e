#include <shrom/core/error.hpp>

#include "tables/rows.hpp"

#include <algorithm>
#include <cmath>

namespace shrom::io {
namespace {

/// Reads what nearly all cells hold: up to 15 digits, with a minus and the given mark. The digits and their power of
/// ten are both exact as doubles, so that their quotient is rounded correctly. Gives NaN for anything else.
double short_decimal(std::string_view cell, char mark) {
  static constexpr double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  const bool negative = cell.starts_with('-');
  cell.remove_prefix(negative ? 1 : 0);
  if (cell.empty() || cell.size() > 15 || !is_digit(cell[0])) return NAN;
  std::int64_t digits = 0;
  std::size_t decimals = 0;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (is_digit(cell[i])) {
      digits = 10 * digits + (cell[i] - '0');
    } else if (cell[i] == mark && decimals == 0) {
      decimals = cell.size() - 1 - i;
    } else {
      return NAN;
    }
  }
  return static_cast<double>(negative ? -digits : digits) / tens[decimals];
}

}  // namespace

bool is_missing(std::string_view cell) {
  static constexpr std::string_view words[] = {"", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "-", "?"};
  return cell.size() <= 4 && std::ranges::count(words, lower_case(cell)) > 0;
}

double cell_number(std::string_view cell, DecimalMarks marks, Missing missing) {
  if (!(marks.point && marks.comma)) {
    if (const double quick = short_decimal(cell, marks.comma ? ',' : '.'); !std::isnan(quick)) return quick;
  }
  const std::optional<double> value = parse_number(trim(cell), marks);
  if (value && std::isfinite(*value)) return *value;
  if (missing == Missing::allowed && is_missing(cell)) return NAN;
  require(!cell.empty(), "the number is missing");
  require(!value, excerpt(cell), " is not a finite number");
  require(!is_number(cell), excerpt(cell), " may have a decimal mark or a mark between thousands; ",
          "settle it with option `decimal=comma` or option `decimal=point`");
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
