#include <shrom/io/shapes_file.hpp>
#include <shrom/io/svg.hpp>

#include "shapes/formats.hpp"

namespace shrom::io {
namespace {

/// The extension, if it is one that shapes can be written under.
std::string output_format(const std::filesystem::path& path) {
  std::string extension = extension_of(path);
  require(extension == ".npz" || extension == ".csv" || extension == ".txt" || extension == ".svg", "cannot write ",
          path.string(), ": the name must end in .npz, .csv, .txt or .svg");
  return extension;
}

}  // namespace

void write_shapes(const std::filesystem::path& path, const Shapes& shapes, int threads) {
  const std::string format = output_format(path);
  if (format == ".npz") return write_npz_shapes(path, shapes);
  if (format == ".csv") return write_csv_shapes(path, shapes, threads);
  if (format == ".txt") return write_txt_shapes(path, shapes);
  write_sheet(path, shapes);
}

void check_shapes_output(const std::filesystem::path& path) {
  output_format(path);
  check_writable(path);
}

}  // namespace shrom::io
