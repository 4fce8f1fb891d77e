#include <shrom/core/error.hpp>
#include <shrom/io/attribute_columns.hpp>

#include "tables/rows.hpp"

#include <array>
#include <optional>

namespace shrom::io {

Columns attribute_columns(const geometry::Attributes& attributes) {
  Columns columns;
  if (!attributes.label.empty()) columns.push_back({"label", attributes.label});
  if (!attributes.sequence.empty()) columns.push_back({"sequence", attributes.sequence});
  if (!attributes.time.empty()) columns.push_back({"time", attributes.time});
  for (Index p = 0; p < std::ssize(attributes.parameter_names); ++p) {
    const auto values = attributes.parameters.col(p);
    columns.push_back({attributes.parameter_names[p], Column::Numbers(values.begin(), values.end())});
  }
  for (const geometry::Note& note : attributes.notes) columns.push_back({note.name, note.values});
  return columns;
}

Column attribute_column(const geometry::Shapes& shapes, std::string_view name) {
  Columns columns = attribute_columns(shapes);
  columns.push_back({"shape", shapes.names()});
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(column.name);
  if (const std::optional<Index> found = find_column(names, name)) return std::move(columns[*found]);
  // A table's column "group" has become the label, and its "track" the sequence.
  const std::array asked{std::string(name)};
  for (Column& column : columns) {
    const bool was_renamed = column.name == "label" || column.name == "sequence" || column.name == "time";
    if (was_renamed && find_column(asked, column.name)) return std::move(column);
  }
  refuse(shapes.heading(), "the shapes have no column ", excerpt(name), ", only ", joined(names, ", "),
         "; option `table` or option `pattern` gives them more");
}

}  // namespace shrom::io
