#pragma once

#include <shrom/geometry/shapes.hpp>
#include <shrom/io/text.hpp>

namespace shrom::io {

/// Gives the shapes a parameter, in place of any of that name.
void set_parameter(geometry::Attributes& attributes, const std::string& name, std::span<const double> values);

/// Gives the shapes a column of cells, in place of any of that name. "label", "sequence" and "time" are those
/// attributes; any other is a parameter if it holds numbers, and else a note.
void set_attribute(geometry::Attributes& attributes, const std::string& name, std::vector<std::string> cells,
                   DecimalMarks marks = {.point = true});

/// The header's names, with "label", "sequence" and "time" in place of their synonyms.
[[nodiscard]] std::vector<std::string> attribute_names(std::vector<std::string> names);

/// The shapes of all parts, one after another. An attribute that a part lacks is empty or NaN there.
[[nodiscard]] geometry::Shapes join(std::vector<geometry::Shapes> parts);

}  // namespace shrom::io
