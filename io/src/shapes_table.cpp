#include "attributes.hpp"
#include "formats.hpp"
#include "rows.hpp"

namespace shrom::io {

Shapes read_table_shapes(std::string_view content, Reading& reading) {
  RowReader rows(content, reading.options.text);
  const auto id = find_column(rows.names, "shape");
  const auto body = find_column(rows.names, "body");
  const Index x = find_column(rows.names, "x").value_or(0);
  const Index y = find_column(rows.names, "y").value_or(1);
  require(rows.names.size() >= 2, "it has no columns x and y");
  Shapes shapes;
  geometry::Shape shape;
  std::string body_name;
  const auto finish = [&] {
    if (shape.points.empty()) return;
    shape.end_body();
    shapes.add(shape);
    shape.clear();
  };
  while (rows.next()) {
    const auto cells = rows.cells();
    if (id ? shapes.id.empty() || cell_text(cells[*id]) != shapes.id.back() : rows.after_gap()) {
      finish();
      if (id) shapes.id.push_back(cell_text(cells[*id]));
    } else if (body && !shape.points.empty() && cells[*body] != body_name) {
      shape.end_body();
    }
    if (body) body_name = cells[*body];
    with_place([&] { return text("shape ", shapes.name(shapes.size()), ", line ", rows.line()); },
               [&] {
                 shape.points.emplace_back(cell_number(cells[x], rows.marks, Missing::refused),
                                           cell_number(cells[y], rows.marks, Missing::refused));
               });
  }
  finish();
  return shapes;
}

}  // namespace shrom::io
