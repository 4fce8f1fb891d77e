#pragma once

#include <shrom/geometry/shapes.hpp>
#include <shrom/io/read_options.hpp>

#include <filesystem>
#include <span>

namespace shrom::io {

/// Reads the shapes in a file of any format in docs/formats.md, or in a folder of them. Contours come as they are,
/// degenerate ones too. Throws InputError, naming the file, the place in it and the cause.
[[nodiscard]] geometry::Shapes read_shapes(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same for several files and folders, in the order given. Ids then tell the files apart.
[[nodiscard]] geometry::Shapes read_shapes(std::span<const std::filesystem::path> paths,
                                           const ReadOptions& options = {});

/// Writes .npz, .csv, .txt (rows of x y, with a blank line after each shape) or .svg (a contact sheet), as the
/// extension says. The file appears whole or not at all. Throws Error.
void write_shapes(const std::filesystem::path& path, const geometry::Shapes& shapes, int threads = 0);

/// Throws what write_shapes would throw for this path. For use before long work.
void check_shapes_output(const std::filesystem::path& path);

}  // namespace shrom::io
