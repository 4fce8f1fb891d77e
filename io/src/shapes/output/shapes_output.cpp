#include <shrom/geometry/clean.hpp>
#include <shrom/io/shapes_file.hpp>
#include <shrom/io/svg.hpp>

#include "shapes/formats.hpp"
#include "shapes/output/exports.hpp"

#include <iomanip>

namespace shrom::io {
namespace {

/// The extension, if it is one that shapes can be written under with these options.
std::string output_format(const std::filesystem::path& path, const FieldOptions& field) {
  constexpr std::array<std::string_view, 7> formats{".npz", ".csv", ".txt", ".svg", ".npy", ".stl", ".dat"};
  std::string extension = extension_of(path);
  require(std::ranges::count(formats, extension) > 0, "cannot write ", path.string(), ": the name must end in ",
          shapes_extensions);
  const bool asks_for_field = field.kind != FieldKind::fraction || field.revolved || !field.cells.empty() || field.box;
  require(extension == ".npy" || !asks_for_field, "cannot write ", path.string(),
          ": the options for a field and its grid go with a .npy file");
  check_field_options(field);
  return extension;
}

void check_each_shape(const Shapes& shapes) {
  for (Index i = 0; i < shapes.size(); ++i) {
    with_place([&] { return shapes.place(i); }, [&] { geometry::check_limits(shapes[i]); });
  }
}

}  // namespace

std::vector<std::filesystem::path> numbered_outputs(const std::filesystem::path& path, Index count,
                                                    const WriteOptions& options) {
  if (count == 1) return {path};
  constexpr int least_digits = 4;
  const int digits = std::max(least_digits, static_cast<int>(std::to_string(count - 1).size()));
  std::vector<std::filesystem::path> paths;
  for (Index i = 0; i < count; ++i) {
    const std::string number = text(std::setfill('0'), std::setw(digits), i);
    paths.push_back(path.parent_path() / (stem_of(path) + "-" + number + path.extension().string()));
    if (options.guard != nullptr) options.guard->will_write(paths.back());
  }
  return paths;
}

WrittenShapes write_shapes(const std::filesystem::path& path, const Shapes& shapes, const WriteOptions& options) {
  const std::string format = output_format(path, options.field);
  if (format == ".npy" || format == ".stl" || format == ".dat") check_each_shape(shapes);
  if (format == ".npy") return {.files = {path}, .field = write_npy_fields(path, shapes, options)};
  if (format == ".stl") return {.files = write_stl_surfaces(path, shapes, options)};
  if (format == ".dat") return {.files = write_selig_airfoils(path, shapes, options)};
  if (format == ".npz") write_npz_shapes(path, shapes);
  if (format == ".csv") write_csv_shapes(path, shapes, options.execution.threads);
  if (format == ".txt") write_txt_shapes(path, shapes);
  if (format == ".svg") write_sheet(path, shapes);
  return {.files = {path}};
}

void write_shapes(const std::filesystem::path& path, const Shapes& shapes, int threads) {
  write_shapes(path, shapes, WriteOptions{.execution = {.threads = threads}});
}

void check_shapes_output(const std::filesystem::path& path, const WriteOptions& options) {
  output_format(path, options.field);
  check_writable(path);
}

}  // namespace shrom::io
