#include <shrom/geometry/tracing.hpp>
#include <shrom/io/text.hpp>
#include <shrom/io/write_options.hpp>

namespace shrom::io {
namespace {

std::vector<Index> parse_cell_counts(std::string_view word) {
  const std::string counts = lower_case(word);
  std::vector<Index> cells;
  for (const std::string_view part : split(counts, 'x')) {
    const std::optional<Index> count = parse_plain_integer(part);
    require(count && *count >= 1 && *count <= geometry::max_pixels, "it needs whole numbers from 1 to ",
            geometry::max_pixels, ", as in 512x128, not ", excerpt(word));
    cells.push_back(*count);
  }
  require(cells.size() == 1 || cells.size() == 2, "give it as 512x128, or as 512 for the longer side, not ",
          excerpt(word));
  return cells;
}

geometry::Box parse_grid_box(std::string_view word) {
  std::vector<double> edges;
  for (const std::string_view part : split(word, ',')) edges.push_back(shrom::parse_number(trim(part), Range()));
  require(edges.size() == 4, "it needs the four numbers X0,Y0,X1,Y1, as in 0,0,8,2, not ", excerpt(word));
  return {{edges[0], edges[1]}, {edges[2], edges[3]}};
}

}  // namespace

std::vector<Option> options_of(WriteOptions& options) {
  FieldOptions& field = options.field;
  const auto set_cells = [&field](std::string_view word) { field.cells = parse_cell_counts(word); };
  const auto set_box = [&field](std::string_view word) { field.box = parse_grid_box(word); };
  return {choice("field", field.kind, "fraction|level-set",
                 "the covered share of each cell, or the signed distance, negative inside"),
          option("revolved", field.revolved, "a fraction is of the cell's volume about the axis, and not of its area"),
          {"cells", "NXxNY", "or N square cells along the longer side [256]", {}, set_cells},
          {"grid-box", "X0,Y0,X1,Y1", "the outer edges of the grid [round all shapes, with a margin]", {}, set_box}};
}

}  // namespace shrom::io
