#include <shrom/io/shapes_file.hpp>
#include <shrom/io/svg.hpp>

#include "attributes.hpp"
#include "formats.hpp"

namespace shrom::io {
namespace {

using ShapesWriter = void (*)(const std::filesystem::path&, const Shapes&);

ShapesWriter writer_for(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npz") return write_npz_shapes;
  if (extension == ".csv") return write_csv_shapes;
  if (extension == ".txt") return write_txt_shapes;
  require(extension == ".svg", "cannot write ", path.string(), ": the name must end in .npz, .csv, .txt or .svg");
  return [](const std::filesystem::path& sheet, const Shapes& shapes) { write_sheet(sheet, shapes); };
}

}  // namespace

Shapes read_shapes(const std::filesystem::path& path, const ReadOptions& options) {
  return read_shapes({&path, 1}, options);
}

Shapes read_shapes(std::span<const std::filesystem::path> paths, const ReadOptions& options) {
  std::vector<Shapes> parts;
  for (const auto& path : paths) {
    Reading reading{path, options};
    if (extension_of(path) == ".npz") {
      parts.push_back(read_npz_shapes(reading));
    } else {
      const std::string content = read_file(path);
      parts.push_back(with_place([&] { return path.string(); }, [&] { return read_table_shapes(content, reading); }));
    }
    if (paths.size() == 1) continue;
    std::vector<std::string> ids(parts.back().size());
    for (Index i = 0; i < std::ssize(ids); ++i) ids[i] = text(path.stem().string(), ":", parts.back().name(i));
    parts.back().id = std::move(ids);
  }
  Shapes shapes = join(std::move(parts));
  if (paths.size() == 1) shapes.source = paths[0].string();
  return shapes;
}

void write_shapes(const std::filesystem::path& path, const Shapes& shapes) { writer_for(path)(path, shapes); }

void check_shapes_output(const std::filesystem::path& path) {
  writer_for(path);
  check_writable(path);
}

}  // namespace shrom::io
