#pragma once

#include <shrom/core/execution.hpp>
#include <shrom/core/option.hpp>
#include <shrom/geometry/shapes.hpp>
#include <shrom/geometry/tracing.hpp>
#include <shrom/io/archive.hpp>
#include <shrom/io/file_guard.hpp>
#include <shrom/io/table.hpp>

namespace shrom::io {

/// The file is sound, but holds no shapes: a side table, a read-me, an open surface. In a folder it is passed over.
struct NoShapes : InputError {
  using InputError::InputError;
};

using PageSink = std::function<void(const geometry::Image&)>;
/// Decodes a file, and hands over its pages one by one, in grey.
using ImageDecoder = std::function<void(const std::filesystem::path&, const PageSink&)>;

/// The decoders of optional libraries, which the library itself never links. A file that needs a missing one is
/// refused, with the name of the package to install. They are called from several threads, and throw InputError
/// without the file's name.
struct Decoders {
  Inflate inflate;
  ImageDecoder png;
  ImageDecoder jpeg;
  ImageDecoder tiff;
  ImageDecoder bitmap;  ///< BMP, PGM and PPM.
  std::function<geometry::Shapes(const std::filesystem::path&)> hdf5;
  ImageDecoder video;
};

/// A file of labels, parameters or times.
struct SideFile {
  std::filesystem::path path;
  std::string name;  ///< Of the attribute, for a file of one value a line. May be empty.
};

/// docs/importing.md describes each option under the name that the command gives it.
struct ReadOptions {
  TableOptions text;
  std::vector<std::string> columns;  ///< Names for the columns of a table of points, in place of its own.
  geometry::TraceOptions tracing;
  std::optional<double> pixel_size;  ///< Coordinates are in pixels of this size, and are multiplied by it.
  bool split_bodies = false;         ///< Makes each body a shape of its own.
  bool tracks = false;               ///< In label images, a label is one sequence through all pages and files.
  std::string pattern;               ///< Takes attributes from file and folder names: "run-{V1}_*/t{time}".
  std::vector<SideFile> tables;
  bool skip_broken = false;  ///< Reports a file that cannot be read as a notice, and goes on.

  /// May be null. It learns of every file that is read, and so refuses one that the caller is about to replace. An
  /// output that lies in a folder is passed over if it holds no shapes, or is the same job's earlier output.
  FileGuard* guard = nullptr;
  Decoders decoders;
  Execution execution;  ///< Its notices tell of whatever was passed over or left out.
  /// Is shown each page that was traced, under a name that no other page has. Called from several threads.
  std::function<void(const std::string& name, const geometry::Image&, const geometry::Tracing&)> traced;

  std::optional<double> frame_rate;  ///< Times are frame numbers, and are divided by it.
  bool fill_holes = false;           ///< Fills every hole, with whatever lies in it.
  /// The axis, mirrors, walls and units. Shapes are closed along those lines and unfolded, as geometry::complete does.
  geometry::Domain domain;
  std::optional<geometry::Box> field_box;  ///< The outer edges of a field's cells, in place of their numbers.
  /// Keeps only the shapes that meet all of these, such as "label=dunn" and "time<=3". See shapes_where.
  std::vector<std::string> where;
};

/// The options by name, bound to `options`.
[[nodiscard]] std::vector<Option> options_of(ReadOptions& options);
[[nodiscard]] std::vector<Option> options_of(TableOptions& options);

/// Files whose names end so are pictures of earlier tracing, and are not read from folders.
inline constexpr std::string_view overlay_suffix = ".overlay.png";

}  // namespace shrom::io
