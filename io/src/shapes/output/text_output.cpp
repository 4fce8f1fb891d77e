#include <shrom/io/attribute_columns.hpp>

#include "shapes/formats.hpp"

#include <variant>

namespace shrom::io {
namespace {

/// The name and the value of a column for each part of the domain that is known.
std::vector<std::pair<std::string, std::string>> domain_columns(geometry::Domain domain) {
  std::vector<std::pair<std::string, std::string>> columns;
  for (Option& entry : options_of(domain)) {
    std::ranges::replace(entry.name, '-', '_');
    if (!entry.get().empty()) columns.emplace_back(entry.name, entry.get());
  }
  return columns;
}

}  // namespace

void write_csv_shapes(const std::filesystem::path& path, const Shapes& shapes, int threads) {
  CsvWriter csv(path);
  for (const char* name : {"shape", "body", "x", "y"}) {
    require(std::ranges::count(shapes.parameter_names, name) == 0, path.string(), ": the parameter ", name,
            " has the name of a column of the outlines; rename it, or write .npz");
    csv.cell(name);
  }
  Columns described = attribute_columns(shapes);
  if (shapes.pixel_size) described.push_back({"pixel_size", Column::Numbers(shapes.size(), *shapes.pixel_size)});
  for (const Column& column : described) csv.cell(column.name);
  CsvRows domain;
  for (const auto& [name, value] : domain_columns(shapes)) {
    require(std::ranges::count(shapes.parameter_names, name) == 0, path.string(), ": the parameter ", name,
            " has the name of the column for the shapes' ", name, "; rename it, or write .npz");
    csv.cell(name);
    domain.cell(value);
  }
  csv.end_row();
  csv.add_rows(shapes.size(), shapes.shapes_a_task() / 4 + 1, threads, [&](Index i, CsvRows& rows) {
    CsvRows attributes;
    for (const Column& column : described)
      std::visit([&](const auto& values) { attributes.cell(values[i]); }, column.values);
    attributes.cells(domain);
    const auto write_body = [&](Index body, geometry::OutlineView points) {
      CsvRows names;
      names.cell(shapes.name(i));
      names.cell(body);
      for (const Point& point : points) {
        rows.cells(names);
        rows.cell(point.x());
        rows.cell(point.y());
        rows.cells(attributes);
        rows.end_row();
      }
    };
    if (shapes[i].all_points().empty()) write_body(0, std::array{Point(NAN, NAN)});  // An empty frame keeps its place.
    for (Index b = 0; b < shapes[i].bodies(); ++b) write_body(b, shapes[i].body(b));
  });
  csv.commit();
}

void write_txt_shapes(const std::filesystem::path& path, const Shapes& shapes) {
  OutputFile file(path);
  std::string lines;
  for (Index i = 0; i < shapes.size(); ++i) {
    require(shapes[i].bodies() == 1, "cannot write ", path.string(), ": shape ", shapes.name(i), " has ",
            shapes[i].bodies(), " bodies, and .txt holds one a shape; write .csv or .npz");
    lines.clear();
    for (const Point& point : shapes[i].body(0)) {
      append_number(lines, point.x());
      append_number(lines += ' ', point.y());
      lines += '\n';
    }
    file.write(lines += '\n');
  }
  file.commit();
}

}  // namespace shrom::io
