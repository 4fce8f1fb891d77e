#pragma once

#include <shrom/geometry/shapes.hpp>
#include <shrom/io/read_options.hpp>
#include <shrom/io/write_options.hpp>

#include <filesystem>
#include <span>

namespace shrom::io {

/// Reads the shapes in a file of any format in docs/formats.md, or in a folder of them. Contours come as they are,
/// degenerate ones too. Throws InputError, naming the file, the place in it and the cause.
[[nodiscard]] geometry::Shapes read_shapes(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same for several files and folders, in the order given. Ids then tell the files apart.
[[nodiscard]] geometry::Shapes read_shapes(std::span<const std::filesystem::path> paths,
                                           const ReadOptions& options = {});

/// What write_shapes takes, for messages and help.
inline constexpr std::string_view shapes_extensions = ".npz, .csv, .txt, .svg, .npy, .stl or .dat";

/// Writes .npz, .csv, .txt (rows of x y, with a blank line after each shape), .svg (a contact sheet), .npy (a field of
/// doubles, (T, ny, nx) or for one shape (ny, nx)), .stl (bodies of revolution) or .dat (airfoils in Selig's layout),
/// as the extension says. The last two hold one shape a file, so several go to NAME-0000.stl and so on. Each file
/// appears whole or not at all. Throws Error.
WrittenShapes write_shapes(const std::filesystem::path& path, const geometry::Shapes& shapes,
                           const WriteOptions& options);
/// The same with the default options.
void write_shapes(const std::filesystem::path& path, const geometry::Shapes& shapes, int threads = 0);

/// Throws what write_shapes would throw for this path and these options. For use before long work.
void check_shapes_output(const std::filesystem::path& path, const WriteOptions& options = {});

}  // namespace shrom::io
