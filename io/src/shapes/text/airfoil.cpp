#include "shapes/formats.hpp"
#include "tables/rows.hpp"

#include <algorithm>

// An airfoil file has titles, then rows of x and y, then perhaps notes. Selig's rows run once round from the trailing
// edge. Lednicer's begin with two counts, and then run twice from the leading edge: along the top and the bottom.

namespace shrom::io {
namespace {

using geometry::Outline;

constexpr std::size_t max_airfoil_bytes = 1 << 20;

/// The rows of two numbers in a text.
struct PairRows {
  std::vector<Outline> blocks{{}};  // Other text ends a block.
  Index damaged_line = 0;           // The first that is half a point.
  bool has_title = false;
  bool has_elements = false;  // Whether the row 999 999 parts blocks, as in a file of MSES.
};

/// The cells of a line that was cut at spaces, cut also at other separators.
std::vector<std::string> airfoil_cells(std::span<const std::string_view> words) {
  std::vector<std::string> cells;
  for (std::string_view word : words) {
    while (!word.empty()) {
      const bool decimal_commas = words.size() > 1 || word.find(';') != std::string_view::npos || !cells.empty();
      const std::size_t end = std::min(word.find(decimal_commas ? ';' : ','), word.size());
      std::string cell(word.substr(0, end));
      std::erase_if(cell, [](char c) { return c == '(' || c == ')' || c == '"'; });
      if (cell.ends_with(',')) cell.pop_back();
      std::ranges::replace(cell, ',', '.');
      if (!cell.empty()) cells.push_back(std::move(cell));
      word.remove_prefix(std::min(end + 1, word.size()));
    }
  }
  return cells;
}

/// Whether the cells are what is left of a point, and no title or note.
bool is_half_a_point(const std::vector<std::string>& cells) {
  const auto is_coordinate = [](const std::string& cell) {
    return cell.find('.') != std::string::npos && std::abs(parse_number(cell).value_or(HUGE_VAL)) <= 1;
  };
  return cells.size() <= 2 && std::ranges::any_of(cells, is_coordinate);
}

PairRows pair_rows(std::string_view content) {
  PairRows found;
  for (RowSplitter rows(content, ' '); rows.next();) {
    const std::vector<std::string> cells = airfoil_cells(rows.cells);
    if (rows.comment || cells.empty()) continue;
    const auto x = cells.size() == 2 ? parse_number(cells[0]) : std::nullopt;
    const auto y = x ? parse_number(cells[1]) : std::nullopt;
    if (x && cells[1].starts_with("...")) continue;  // Old tables mark a station without a value so.
    if (x && y && std::isfinite(*x + *y)) {
      if (*x == 999 && *y == 999) {
        found.has_elements = true;
        found.blocks.emplace_back();
        continue;
      }
      found.blocks.back().emplace_back(*x, *y);
      if (!found.has_title && found.blocks.back().size() > 2 && std::abs(*x) > 105) return {};  // No airfoil.
      continue;
    }
    const bool follows_points = !found.blocks.back().empty();
    if (follows_points) found.blocks.emplace_back();
    const bool is_title = found.blocks.size() == 1;
    found.has_title |= is_title && !is_known_name(cells[0]);
    if (is_title && rows.line > 40) break;
    if (found.damaged_line == 0 && (follows_points || (is_title && x)) && is_half_a_point(cells))
      found.damaged_line = rows.line;
  }
  return found;
}

bool less_x(const Point& a, const Point& b) { return a.x() < b.x(); }

/// Whether x never falls, but for a small wiggle.
template <class Iterator>
bool runs_aft(Iterator first, Iterator last, double chord) {
  return std::adjacent_find(first, last,
                            [&](const Point& a, const Point& b) { return b.x() < a.x() - 0.03 * chord; }) == last;
}

/// The chord, if the points span 0 to 1 or 0 to 100 as an airfoil's do.
std::optional<double> airfoil_chord(geometry::OutlineView points) {
  const geometry::Box box = geometry::bounds(points);
  for (const double chord : {1.0, 100.0}) {
    if (std::abs(box.low.x()) < 0.05 * chord && std::abs(box.high.x() - chord) < 0.05 * chord) return chord;
  }
  return std::nullopt;
}

/// The points in Selig's order, if they are in Lednicer's.
std::optional<Outline> from_lednicer(const Outline& rows) {
  const Point& counts = rows[0];
  if (counts.minCoeff() < 2 || (counts.array() != counts.array().round()).any()) return std::nullopt;
  Outline points(rows.begin() + 1, rows.end());
  const double chord = geometry::bounds(points).size().x();
  const auto top_end =
      std::ranges::adjacent_find(points, [&](const Point& a, const Point& b) { return b.x() < a.x() - chord / 2; });
  if (top_end == points.end()) return std::nullopt;
  const auto bottom = top_end + 1;
  const bool counted = counts.x() == static_cast<double>(bottom - points.begin());
  if (!(counted || airfoil_chord(points)) || !runs_aft(points.begin(), bottom, chord) ||
      !runs_aft(bottom, points.end(), chord)) {
    return std::nullopt;
  }
  const bool shared_nose = *bottom == points[0];
  std::reverse(points.begin(), bottom);
  if (shared_nose) points.erase(bottom);
  return points;
}

/// Under a title, the chord may have any length.
bool is_selig(const Outline& points, bool has_title) {
  const geometry::Box box = geometry::bounds(points);
  const bool starts_at_zero = std::abs(box.low.x()) < 0.05 * box.size().x();
  const std::optional<double> chord = has_title && starts_at_zero ? box.high.x() : airfoil_chord(points);
  const auto nose = std::ranges::min_element(points, less_x);
  return chord && points[0].x() > 0.9 * *chord && runs_aft(nose, points.end(), *chord) &&
         runs_aft(std::reverse_iterator(nose + 1), points.rend(), *chord);
}

}  // namespace

std::optional<Shapes> read_airfoil(std::string_view content, const Reading& reading) {
  const std::string extension = extension_of(reading.path);
  if (content.size() > max_airfoil_bytes || !reading.options->columns.empty()) return std::nullopt;
  auto [blocks, damaged_line, has_title, has_elements] = pair_rows(content);
  // A title or a note may be two numbers by chance. A second long block is no note.
  std::erase_if(blocks, [](const Outline& block) { return block.size() < 3; });
  if (blocks.empty() || (blocks.size() > 1 && !has_elements) || blocks[0].size() < 7) return std::nullopt;
  const std::optional<Outline> lednicer = from_lednicer(blocks[0]);
  const Outline& points = lednicer ? *lednicer : blocks[0];
  // A table reads Selig's order rightly, and is stricter about what else stands in the file.
  const bool is_plain_table = extension == ".csv" && (!has_title || damaged_line != 0);
  if (!lednicer && !has_elements && (is_plain_table || !is_selig(points, has_title))) return std::nullopt;

  require(damaged_line == 0, "line ", damaged_line, ": a point needs two finite numbers");
  const geometry::Box box = geometry::bounds(points);
  if (box.high.x() - points.back().x() > 0.1 * box.size().x()) {
    if (!lednicer && extension != ".dat") return std::nullopt;  // Some other polygon.
    no_shapes("the airfoil is open: it stops at x = ", points.back().x(), ", short of the trailing edge");
  }
  geometry::Shape airfoil(points);
  for (std::size_t element = 1; element < blocks.size(); ++element) airfoil.add_body(blocks[element]);
  Shapes shapes;
  shapes.add(airfoil);
  return shapes;
}

}  // namespace shrom::io
