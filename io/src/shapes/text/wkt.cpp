#include "shapes/attributes.hpp"
#include "shapes/formats.hpp"
#include "tables/rows.hpp"

#include <algorithm>
#include <utility>

// Well-known text stands alone or in a column of a table, quoted or not. Each geometry is parsed and replaced by a
// marker, and what remains is read as any table is.

namespace shrom::io {
namespace {

constexpr std::string_view geometry_marker = "-725e-279";  // A number, but with no decimal mark to learn from.

class WktParser {
 public:
  explicit WktParser(std::string_view text) : rest(text) {}

  /// Reads the keyword and what may follow it, and says whether a geometry begins here.
  bool begin() {
    if (word("srid=")) rest.remove_prefix(std::min(rest.substr(0, 12).find(';') + 1, rest.size()));
    multiple_ = word("multi");
    const bool is_polygon = word("polygon");
    if (!is_polygon && !word("geometrycollection") && !word("point") && !word("linestring")) return false;
    static_cast<void>(word("zm") || word("z") || word("m"));
    empty_ = word("empty");
    return empty_ || (is_polygon && trim(rest.substr(0, 256)).starts_with('('));
  }

  /// The rings of each polygon: its outline, and then its holes.
  geometry::Shape shape() {
    geometry::Shape shape;
    if (empty_) return shape;
    const auto polygon = [&] {
      if (!word("empty")) list([&] { shape.add_body(ring()); });
    };
    if (multiple_) {
      list(polygon);
    } else {
      polygon();
    }
    return shape;
  }

  std::string_view rest;

 private:
  void skip_blanks() {
    while (!rest.empty() && is_blank(rest[0])) rest.remove_prefix(1);
  }

  bool word(std::string_view lower) {
    const std::string_view before = rest;
    skip_blanks();
    const bool found = lower_case(rest.substr(0, lower.size())) == lower;
    rest = found ? rest.substr(lower.size()) : before;
    return found;
  }

  bool sign(char c) {
    skip_blanks();
    if (!rest.starts_with(c)) return false;
    rest.remove_prefix(1);
    return true;
  }

  template <class Item>
  void list(const Item& item) {
    if (!sign('(')) refuse("an opening bracket is missing before ", excerpt(rest.substr(0, 20)));
    do item();
    while (sign(','));
    if (!sign(')')) refuse("a comma or closing bracket is missing before ", excerpt(rest.substr(0, 20)));
  }

  std::string_view token() {
    skip_blanks();
    const auto end = std::ranges::find_if(rest, [](char c) { return is_blank(c) || c == ',' || c == ')'; });
    const std::string_view taken(rest.begin(), end);
    rest.remove_prefix(taken.size());
    return taken;
  }

  double number() { return cell_number(token(), {.point = true}, Missing::refused); }

  geometry::Outline ring() {
    geometry::Outline points;
    list([&] {
      const double x = number();
      points.emplace_back(x, number());
      for (int unused = 0; unused < 2; ++unused) {  // A height and a measure.
        const std::string_view extra = token();
        if (!extra.empty() && !is_number(extra)) refuse(excerpt(extra), " is not a number");
      }
    });
    if (points.size() > 1 && points.back() == points.front()) points.pop_back();
    return points;
  }

  bool multiple_ = false;
  bool empty_ = false;
};

bool may_begin_geometry(char c) { return std::string_view("PpMmSsGgLl").find(c) != std::string_view::npos; }

/// Parses the geometries into `shapes`, and returns the text with a marker for each.
std::string extract_geometries(std::string_view content, Shapes& shapes) {
  std::string remainder;
  for (std::string_view rest = content; !rest.empty();) {
    const bool line_start = remainder.empty() || remainder.back() == '\n';
    // A comment may speak of polygons. With rings in it, the line is a row whose name begins with the sign.
    if (line_start && rest[0] == '#' && rest.substr(0, rest.find('\n')).find("((") == std::string_view::npos) {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1));
    }
    WktParser parser(rest);
    if (!may_begin_geometry(rest[0]) || !parser.begin()) {
      remainder += rest[0];
      rest.remove_prefix(1);
      continue;
    }
    const auto line = [&] { return 1 + std::count(content.data(), parser.rest.data(), '\n'); };
    shapes.add(
        with_place([&] { return text("shape ", shapes.size(), ", line ", line()); }, [&] { return parser.shape(); }));
    remainder += geometry_marker;
    rest = parser.rest;
  }
  return remainder;
}

}  // namespace

std::optional<Shapes> read_wkt(std::string_view content, const Reading& reading) {
  const bool named_so = extension_of(reading.path) == ".wkt";
  const std::string head = lower_case(content.substr(0, 8192));
  if (!named_so && head.find("polygon") == std::string::npos && head.find("collection empty") == std::string::npos)
    return std::nullopt;
  Shapes geometries;
  const std::string remainder = extract_geometries(content, geometries);
  if (geometries.size() == 0 && named_so) no_shapes("it has no POLYGON or MULTIPOLYGON");
  if (geometries.size() == 0) return std::nullopt;

  RowReader rows(remainder, reading.options->text);
  std::vector<std::vector<std::string>> columns(rows.names.size());
  std::vector<Index> lines;
  while (rows.next()) {
    lines.push_back(rows.line());
    for (std::size_t c = 0; c < columns.size(); ++c) columns[c].push_back(cell_text(trim(rows.cells()[c])));
  }
  const auto wkt =
      std::ranges::find_if(columns, [](const auto& cells) { return std::ranges::count(cells, geometry_marker) > 0; });
  require(wkt != columns.end() && std::ranges::count(*wkt, geometry_marker) == geometries.size(),
          "each geometry needs a cell in one column, on a row that is no comment");
  Shapes shapes;
  for (Index row = 0, next = 0; row < std::ssize(lines); ++row) {
    const std::string& cell = (*wkt)[row];
    require(cell == geometry_marker || is_missing(cell), "line ", lines[row],
            ": each row needs one POLYGON or MULTIPOLYGON");
    shapes.add(cell == geometry_marker ? geometries[next++] : geometry::Shape());
  }
  wkt->assign(lines.size(), "");

  std::vector<std::string> names = column_names(rows, *reading.options);
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (std::ranges::all_of(columns[c], &std::string::empty)) {
      names[c].clear();
    } else if (names[c].empty()) {
      names[c] = names.size() > 2 ? text("column", c + 1) : is_number(columns[c][0]) ? "time" : "shape";
    }
  }
  if (const auto id = find_column(names, "shape")) {
    shapes.id = columns[*id];
    names[*id].clear();
  }
  set_attributes(shapes, names, std::move(columns), rows.marks);
  return shapes;
}

}  // namespace shrom::io
