#include "formats.hpp"
#include "rows.hpp"

#include <algorithm>

// An airfoil file has titles, then rows of x and y, then perhaps notes. Selig's rows run once round from the trailing
// edge. Lednicer's begin with two counts, and then run twice from the leading edge: along the top and the bottom.

namespace shrom::io {
namespace {

using geometry::Outline;

constexpr std::size_t max_airfoil_bytes = 1 << 20;

/// Unbroken rows of two numbers.
struct PairBlock {
  Outline points;
  Index line_after = 0;  // Of the text that ends the block, if any does.
  std::string text_after;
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

std::vector<PairBlock> pair_blocks(std::string_view content) {
  std::vector<PairBlock> blocks(1);
  for (RowSplitter rows(content, ' '); rows.next();) {
    if (rows.comment) continue;
    const std::vector<std::string> cells = airfoil_cells(rows.cells);
    if (cells.empty()) continue;
    const auto x = cells.size() == 2 ? parse_number(cells[0]) : std::nullopt;
    const auto y = x ? parse_number(cells[1]) : std::nullopt;
    if (x && cells[1].starts_with("...")) continue;  // Old tables mark a station without a value so.
    if (x && y && std::isfinite(*x + *y)) {
      if (blocks.back().line_after > 0) blocks.emplace_back();
      blocks.back().points.emplace_back(*x, *y);
    } else if (!blocks.back().points.empty() && blocks.back().line_after == 0) {
      blocks.back().line_after = rows.line;
      blocks.back().text_after = cells[0] + (cells.size() > 1 ? " " + cells[1] : "");
    } else if (rows.line > 40 && blocks[0].points.empty()) {
      break;
    }
  }
  return blocks;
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

bool is_selig(const Outline& points) {
  const std::optional<double> chord = airfoil_chord(points);
  const auto nose = std::ranges::min_element(points, less_x);
  return chord && points[0].x() > 0.9 * *chord && runs_aft(nose, points.end(), *chord) &&
         runs_aft(std::reverse_iterator(nose + 1), points.rend(), *chord);
}

}  // namespace

std::optional<Shapes> read_airfoil(std::string_view content, const Reading& reading) {
  const std::string extension = extension_of(reading.path);
  if (content.size() > max_airfoil_bytes || extension == ".csv" || !reading.options->columns.empty())
    return std::nullopt;
  std::vector<PairBlock> blocks = pair_blocks(content);
  // A title or a note may be two numbers by chance. A second long block is no note.
  std::erase_if(blocks, [&](const PairBlock& block) { return block.points.size() < 3; });
  if (blocks.size() != 1 || blocks[0].points.size() < 7) return std::nullopt;
  const PairBlock& block = blocks[0];
  const std::optional<Outline> lednicer = from_lednicer(block.points);
  const Outline& points = lednicer ? *lednicer : block.points;
  if (!lednicer && !is_selig(points)) return std::nullopt;

  const geometry::Box box = geometry::bounds(points);
  if (box.high.x() - points.back().x() > 0.1 * box.size().x()) {
    if (!lednicer && extension != ".dat") return std::nullopt;  // Some other polygon.
    require(block.line_after == 0, "line ", block.line_after, ": ", excerpt(block.text_after), " is not a point");
    no_shapes("the airfoil is open: it stops at x = ", points.back().x(), ", short of the trailing edge");
  }
  Shapes shapes;
  shapes.add(geometry::Shape(points));
  return shapes;
}

}  // namespace shrom::io
