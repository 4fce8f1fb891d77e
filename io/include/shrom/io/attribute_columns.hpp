#pragma once

// What is known about shapes, by the names that a user knows it by.

#include <shrom/geometry/shapes.hpp>
#include <shrom/io/columns.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shrom::io {

/// Those that there are of label, sequence, time, each parameter and each column of text, in that order.
[[nodiscard]] Columns attribute_columns(const geometry::Attributes& attributes);

/// One of those, or "shape" for the shapes' names. It is found as Table::find would find it, or by a synonym that it
/// was read under. Throws InputError, listing the names, if there is none.
[[nodiscard]] Column attribute_column(const geometry::Shapes& shapes, std::string_view name);

/// The positions of the shapes that meet all conditions. Each is NAME=X or NAME!=X, where X may be a list with commas,
/// or NAME<X, NAME<=X, NAME>X or NAME>=X for a number X. A missing value meets only !=.
/// Throws InputError if a condition cannot be read, or leaves no shape.
[[nodiscard]] std::vector<Index> shapes_where(const geometry::Shapes& shapes, std::span<const std::string> conditions);

}  // namespace shrom::io
