#pragma once

#include <shrom/geometry/shapes.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace shrom::io {

/// The name, with its middle left out if it is longer than `letters`.
[[nodiscard]] std::string shortened(const std::string& name, std::size_t letters);

/// The text as it may stand in SVG or HTML, between tags or in an attribute.
[[nodiscard]] std::string escape_markup(std::string_view text);

/// The `d` attribute of an SVG path through the points p * scale + offset, each coordinate with its own scale (a
/// negative y turns the shape over). Rounds to a tenth of a unit, and leaves out points that then add nothing.
[[nodiscard]] std::string path_data(geometry::ShapeView shape, const geometry::Point& scale,
                                    const geometry::Point& offset);

/// Writes a contact sheet: the shapes row by row, undistorted and captioned. They share one scale unless their sizes
/// differ too much to be seen so. With `columns` 0, the sheet is about as wide as a screen.
void write_sheet(const std::filesystem::path& path, const geometry::Shapes& shapes, Index columns = 0);

}  // namespace shrom::io
