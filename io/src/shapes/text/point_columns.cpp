#include "shapes/text/point_columns.hpp"

#include "shapes/attributes.hpp"

#include <algorithm>
#include <utility>

namespace shrom::io {
namespace {

using FirstRows = std::vector<std::vector<std::string>>;

/// Whether the column changes on nearly every row, as what describes a point does.
bool changes_by_row(const FirstRows& rows, Index column) {
  std::size_t changes = 0;
  for (std::size_t i = 1; i < rows.size(); ++i)
    changes += !rows[i][column].empty() && rows[i][column] != rows[i - 1][column];
  return 3 * changes > 2 * rows.size();
}

bool never_changes(const FirstRows& rows, Index column) {
  return std::ranges::all_of(rows, [&](const auto& row) { return row[column] == rows[0][column]; });
}

/// Whether the column says something of a whole object, and never of one point on its outline. An id may count points
/// as well, and t may run along a curve.
bool describes_objects(std::span<const std::string> names, Index column, bool may_name_shapes) {
  const std::string name = lower_case(names[column]);
  if (name == "id" || name == "t" || name == "name") return false;
  const auto is = [&](const char* role) { return std::ranges::count(find_columns(names, role), column) > 0; };
  return may_name_shapes || is("time") || is("frame") || is("sequence") || is("area");
}

/// Names for a table without a header: x y, or x y and a constant z, or a shape's name and x y.
std::vector<std::string> guess_names(const FirstRows& rows) {
  std::size_t width = 0;
  for (const auto& row : rows) {
    for (std::size_t c = width; c < row.size(); ++c) width = row[c].empty() ? width : c + 1;
  }
  const auto numeric = [&](Index c) {
    return 2 * std::ranges::count_if(rows, [&](const auto& row) { return is_number(row[c]); }) > std::ssize(rows);
  };
  if (width < 2 || !numeric(1)) no_shapes("it has no rows of x and y");
  if (width == 2 && !numeric(0)) no_shapes("it has no rows of x and y");
  if (width == 2) return {"x", "y"};
  if (width == 3 && numeric(0) && never_changes(rows, 2)) return {"x", "y", "z"};
  const bool named =
      std::ranges::none_of(rows, [](const auto& row) { return is_number(row[0]) && !parse_plain_integer(row[0]); });
  if (width == 3 && named && numeric(2) && !changes_by_row(rows, 0)) return {"shape", "x", "y"};
  no_shapes("it has ", width,
            " columns and no header; if they hold points, name them, as with option `columns=shape,body,x,y`");
}

}  // namespace

PointColumns::PointColumns(RowReader rows, const ReadOptions& options) : names(column_names(rows, options)) {
  const bool named = rows.has_header || !options.columns.empty();
  if (names.size() < 2) no_shapes("it has no rows of x and y");
  if (named && !(find_column(names, "x") && find_column(names, "y"))) {
    no_shapes("its header ", excerpt(joined(names, ",")),
              " has no x and y; if it holds points, name the columns, as with option `columns=x,y`");
  }
  FirstRows first;
  try {
    while (first.size() < 64 && rows.next()) first.emplace_back(rows.cells().begin(), rows.cells().end());
  } catch (const InputError&) {  // Prose fails here too. In a table of points, the reader will meet this again.
    if (first.empty() && named) throw;
  }
  if (first.empty()) no_shapes("it has no rows of x and y");
  if (!named) {
    names = guess_names(first);
    names.resize(rows.names.size());
  }
  x = find_column(names, "x").value_or(0);
  y = find_column(names, "y").value_or(1);
  z = find_column(names, "z");
  body = find_column(names, "body");
  order = find_column(names, "point");
  keys = find_columns(names, "shape");
  const auto per_point = [&](Index c) { return changes_by_row(first, c); };
  for (const char* name : {"sequence", "time"}) {
    const std::optional<Index> column = find_column(names, name);
    if (column && !per_point(*column)) keys.push_back(*column);
  }
  const std::vector<Index> candidates = keys;
  const bool contours_are_shapes = body && lower_case(names[*body]) != "body";  // Unless something else names shapes.
  if (contours_are_shapes || !std::ranges::all_of(keys, per_point))
    std::erase_if(keys, per_point);  // As an id that counts the rows.
  if (keys.empty() && contours_are_shapes) keys.push_back(std::exchange(body, std::nullopt).value_or(0));
  if (const auto label = find_column(names, "label"); keys.empty() && label && !per_point(*label))
    keys.push_back(*label);
  for (Index c = 0; c < std::ssize(names) && !order && !body; ++c) {
    const bool is_key = std::ranges::count(keys, c) > 0;
    if (is_key || !per_point(c) || !describes_objects(names, c, std::ranges::count(candidates, c) > 0)) continue;
    no_shapes("its column ", excerpt(names[c]),
              " changes from row to row, as in a table of positions; if the rows are ",
              "the points of outlines, leave that name out of option `columns`");
  }
  for (Index c = 0; c < std::ssize(names); ++c) {
    if (c != x && c != y && c != z && c != body && c != order && !names[c].empty()) values.push_back(c);
  }
}

}  // namespace shrom::io
