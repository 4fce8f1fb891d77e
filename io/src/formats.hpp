#pragma once

#include <shrom/geometry/shapes.hpp>
#include <shrom/io/read_options.hpp>

// The reader and writer of each format. Readers of text leave the file's name in messages to their caller.

namespace shrom::io {

using geometry::Point;
using geometry::Shapes;

/// One file that is being read, possibly beside others on other threads.
struct Reading {
  std::filesystem::path path;
  const ReadOptions& options;
  std::vector<std::string> notices;
};

[[nodiscard]] Shapes read_npz_shapes(Reading& reading);
void write_npz_shapes(const std::filesystem::path& path, const Shapes& shapes);

[[nodiscard]] Shapes read_table_shapes(std::string_view content, Reading& reading);
void write_csv_shapes(const std::filesystem::path& path, const Shapes& shapes);
void write_txt_shapes(const std::filesystem::path& path, const Shapes& shapes);

}  // namespace shrom::io
