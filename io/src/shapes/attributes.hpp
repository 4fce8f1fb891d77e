#pragma once

#include "shapes/formats.hpp"
#include "tables/rows.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// Gives the shapes columns of cells, one cell a shape, in place of any of those names. Label, sequence and time are
/// known also by their synonyms; any other column is a parameter if it holds numbers, and else a note. Columns without
/// a name or without cells are left out.
void set_attributes(Shapes& shapes, std::vector<std::string> names, std::vector<std::vector<std::string>> columns,
                    DecimalMarks marks);

/// The names of a table's columns: its own, or those that the options give.
[[nodiscard]] std::vector<std::string> column_names(const RowReader& rows, const ReadOptions& options);

[[nodiscard]] bool all_distinct(std::span<const std::string> names);

/// The shapes of all parts, one after another. An attribute that a part lacks is empty or NaN there.
[[nodiscard]] Shapes join(std::vector<Shapes> parts);

}  // namespace shrom::io
#pragma GCC visibility pop
