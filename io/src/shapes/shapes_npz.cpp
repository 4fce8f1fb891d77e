#include <shrom/io/archive.hpp>
#include <shrom/io/domain_arrays.hpp>

#include "shapes/formats.hpp"

#include <algorithm>

namespace shrom::io {
namespace {

constexpr std::string_view note_prefix = "note_";

void read_points(ArrayReader& array, Shapes& shapes) {
  require(array.size() == 0 || (array.shape().size() >= 2 && array.shape().back() == 2), "it has shape ",
          array.shape_text(), ", and (points, 2) is needed");
  shapes.points.resize(array.size() / 2);
  array.read(reinterpret_cast<double*>(shapes.points.data()));
}

std::vector<Index> read_offsets(const Archive& archive, std::string_view name, Index end, std::string_view items) {
  return archive.with_array(name, [&](ArrayReader& array) {
    std::vector<Index> offsets = array.values<Index>();
    require(!offsets.empty() && offsets.front() == 0 && offsets.back() == end && std::ranges::is_sorted(offsets),
            "offsets must rise from 0 to the number of ", items, ", which is ", end);
    return offsets;
  });
}

void read_attributes(const Archive& archive, Shapes& shapes) {
  const auto column = [&](std::string_view name, auto& values, auto read) {
    if (!archive.has(name)) return;
    archive.with_array(name, [&](ArrayReader& array) {
      require(array.size() == shapes.size(), "it has ", array.size(), " entries for ", shapes.size(), " shapes");
      values = (array.*read)();
    });
  };
  column("id", shapes.id, &ArrayReader::texts);
  column("label", shapes.label, &ArrayReader::texts);
  column("sequence", shapes.sequence, &ArrayReader::texts);
  column("time", shapes.time, &ArrayReader::values<double>);
  for (const std::string& name : archive.names()) {
    if (!name.starts_with(note_prefix)) continue;
    shapes.notes.push_back({name.substr(note_prefix.size())});
    column(name, shapes.notes.back().values, &ArrayReader::texts);
  }
  if (!archive.has("parameters")) return;
  shapes.parameter_names = archive.texts("parameter_names");
  archive.with_array("parameters", [&](ArrayReader& array) {
    const Index count = std::ssize(shapes.parameter_names);
    require(array.shape() == std::vector{shapes.size(), count} || (count == 1 && array.size() == shapes.size()),
            "it has shape ", array.shape_text(), " for ", shapes.size(), " shapes and ", count, " parameter_names");
    shapes.parameters.resize(shapes.size(), count);
    array.read(shapes.parameters.data());
  });
}

double read_pixel_size(ArrayReader& array) {
  const std::vector<double> size = array.values<double>();
  require(size.size() == 1 && size[0] > 0 && std::isfinite(size[0]), "it must be one positive number");
  return size[0];
}

geometry::Box read_frame_bounds(ArrayReader& array) {
  const std::vector<double> v = array.values<double>();
  require(v.size() == 4 && v[0] < v[2] && v[1] < v[3], "it must be xmin, ymin, xmax, ymax");
  return {{v[0], v[1]}, {v[2], v[3]}};
}

/// The file lists the edges that are in contact, since they are few.
void read_contact(ArrayReader& array, Shapes& shapes) {
  shapes.contact.resize(shapes.points.size());
  for (const Index edge : array.values<Index>()) {
    require(edge >= 0 && edge < std::ssize(shapes.points), "it names point ", edge, " of ", shapes.points.size());
    shapes.contact[edge] = 1;
  }
}

void add_contact(ArchiveWriter& archive, const Shapes& shapes) {
  std::vector<Index> edges;
  for (Index i = 0; i < std::ssize(shapes.contact); ++i) {
    if (shapes.contact[i] != 0) edges.push_back(i);
  }
  if (!edges.empty()) archive.add("contact", edges);
}

/// Adds a column of text, as integers if all of it is.
void add_names(ArchiveWriter& archive, std::string_view name, const std::vector<std::string>& texts) {
  if (texts.empty()) return;
  std::vector<Index> integers;
  for (const std::string& entry : texts) {
    const std::optional<Index> integer = parse_plain_integer(entry);
    if (!integer) return archive.add(name, texts);
    integers.push_back(*integer);
  }
  archive.add(name, integers);
}

}  // namespace

Shapes read_npz_shapes(Reading& reading) {
  const Archive archive(reading.path, reading.options->decoders.inflate);
  if (!archive.has("points") && archive.names().size() != 1) no_shapes("it has no array \"points\"");
  if (archive.names().size() == 1) {
    return archive.with_array(archive.names()[0],
                              [&](ArrayReader& array) { return read_array_shapes(array, reading); });
  }
  Shapes shapes;
  archive.with_array("points", [&](ArrayReader& array) { read_points(array, shapes); });
  shapes.contour_offsets = read_offsets(archive, "contour_offsets", std::ssize(shapes.points), "points");
  shapes.shape_offsets = read_offsets(archive, "shape_offsets", std::ssize(shapes.contour_offsets) - 1, "contours");
  read_attributes(archive, shapes);
  if (archive.has("pixel_size")) shapes.pixel_size = archive.with_array("pixel_size", read_pixel_size);
  if (archive.has("frame_bounds")) shapes.frame_bounds = archive.with_array("frame_bounds", read_frame_bounds);
  shapes.y_down = archive.has("y_down") && archive.number("y_down") != 0;
  shapes.domain() = read_domain(archive);
  if (archive.has("contact")) archive.with_array("contact", [&](ArrayReader& array) { read_contact(array, shapes); });
  return shapes;
}

void write_npz_shapes(const std::filesystem::path& path, const Shapes& shapes) {
  ArchiveWriter archive(path);
  const std::span coordinates(reinterpret_cast<const double*>(shapes.points.data()), 2 * shapes.points.size());
  const bool fit_floats = std::ranges::all_of(coordinates, [](double v) { return static_cast<float>(v) == v; });
  const std::vector<Index> extent{std::ssize(shapes.points), 2};
  archive.add("points", fit_floats ? array_bytes<float>(coordinates.data(), extent)
                                   : array_bytes<double>(coordinates.data(), extent));
  archive.add("contour_offsets", shapes.contour_offsets);
  archive.add("shape_offsets", shapes.shape_offsets);
  add_names(archive, "id", shapes.id);
  add_names(archive, "label", shapes.label);
  add_names(archive, "sequence", shapes.sequence);
  if (!shapes.time.empty()) archive.add("time", shapes.time);
  if (!shapes.parameter_names.empty()) {
    archive.add("parameters", MatrixView(shapes.parameters));
    archive.add("parameter_names", shapes.parameter_names);
  }
  for (const geometry::Note& note : shapes.notes) archive.add(text(note_prefix, note.name), note.values);
  if (shapes.pixel_size) archive.add_number("pixel_size", *shapes.pixel_size);
  if (shapes.y_down && !shapes.pixel_size) archive.add_number("y_down", 1);
  if (const auto& box = shapes.frame_bounds) {
    archive.add("frame_bounds", std::vector{box->low.x(), box->low.y(), box->high.x(), box->high.y()});
  }
  add_domain(archive, shapes);
  add_contact(archive, shapes);
  archive.commit();
}

}  // namespace shrom::io
