// Segmenters write one outline a line. Cellpose's is x,y,x,y,... in whole pixels. YOLO's begins with the class, has its
// coordinates as parts of the image's sides, and may end with a confidence.

#include "shapes/text/point_lists.hpp"
#include "tables/rows.hpp"

#include <algorithm>

namespace shrom::io {
namespace {

using Line = std::vector<double>;

constexpr std::size_t least_numbers = 7;  // Tables of points have fewer columns, and so have YOLO's boxes.

bool is_whole(double number) { return number == std::floor(number); }

/// Nothing unless every line is numbers, and the first is long.
std::vector<Line> long_lines(std::string_view content) {
  const std::string_view first = trim(content).substr(0, trim(content).find_first_of("\r\n"));
  const std::size_t sign = first.find_first_of(",;\t");
  std::vector<Line> lines;
  for (RowSplitter rows(content, sign == std::string_view::npos ? ' ' : first[sign]); rows.next();) {
    if (rows.comment) continue;
    if (lines.empty() && rows.cells.size() < least_numbers) return {};
    Line& line = lines.emplace_back();
    while (rows.cells.back().empty()) rows.cells.pop_back();
    for (const std::string_view cell : rows.cells) {
      const std::optional<double> number = parse_number(cell);
      if (!number && lines.size() == 1) return {};
      require(number.has_value(), "line ", rows.line, ": ", excerpt(cell), " is not a number");
      line.push_back(*number);
    }
  }
  return lines;
}

bool is_yolo(const Line& line) {
  constexpr double overhang = 0.1;  // Some tools let an outline reach beyond the image.
  const auto is_a_part = [](double number) { return number >= -overhang && number <= 1 + overhang; };
  return line.size() >= least_numbers && is_whole(line[0]) && std::all_of(line.begin() + 1, line.end(), is_a_part) &&
         !std::ranges::all_of(line, is_whole);
}

/// Rows of equal length may as well be a table, or an image.
bool are_cellpose(std::span<const Line> lines) {
  const auto is_pairs = [](const Line& line) { return line.size() % 2 == 0; };
  const auto is_pixels = [](const Line& line) {
    return line.size() >= 4 * least_numbers && std::ranges::all_of(line, is_whole);
  };
  const bool are_ragged = std::ranges::any_of(lines, [&](const Line& line) { return line.size() != lines[0].size(); });
  return std::ranges::all_of(lines, is_pairs) && (are_ragged || std::ranges::all_of(lines, is_pixels));
}

}  // namespace

std::optional<Shapes> read_outline_lines(std::string_view content, Reading& reading) {
  if (!reading.options->columns.empty()) return std::nullopt;
  const std::vector<Line> lines = long_lines(content);
  if (lines.empty()) return std::nullopt;
  const bool yolo = std::ranges::all_of(lines, is_yolo);
  if (!yolo && !are_cellpose(lines)) return std::nullopt;
  Shapes shapes;
  for (const Line& line : lines) {
    geometry::Outline points;
    for (std::size_t i = yolo ? 1 : 0; i + 1 < line.size(); i += 2) points.emplace_back(line[i], line[i + 1]);
    shapes.add(geometry::Shape(points));
    if (yolo) shapes.label.push_back(number_text(line[0]));
  }
  shapes.y_down = true;
  if (yolo) {
    ++reading.tally["files of YOLO, whose coordinates are parts of the image's width and height, and so may distort"];
    return shapes;
  }
  put_in_order(shapes, Lists::one_shape_each, reading);
  if (std::ranges::all_of(lines, [](const Line& line) { return std::ranges::all_of(line, is_whole); }))
    shapes.pixel_size = 1;
  return shapes;
}

}  // namespace shrom::io
