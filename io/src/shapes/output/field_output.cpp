#include <shrom/core/parallel.hpp>
#include <shrom/geometry/rasterising.hpp>
#include <shrom/geometry/tracing.hpp>
#include <shrom/io/npy.hpp>

#include "shapes/output/exports.hpp"

namespace shrom::io {
namespace {

using geometry::Box;
using geometry::Point;
using geometry::Shapes;

constexpr Index default_cells = 256;
/// Of the longer side. On the default grid it is a dozen cells, which is more than a solver's stencil reaches.
constexpr double grid_margin = 0.05;

/// Where the grid must stop: at the walls that are parallel to x or y, and within the margin of the shapes.
Box room_within_walls(const Box& shapes_box, std::span<const geometry::Line> walls, double margin) {
  Box room{Point::Constant(-HUGE_VAL), Point::Constant(HUGE_VAL)};
  const Point middle = (shapes_box.low + shapes_box.high) / 2;
  for (const geometry::Line& wall : walls) {
    const std::optional<int> k = geometry::constant_coordinate(wall);
    if (!k) continue;
    const double place = wall.origin[*k];
    if (place < middle[*k] && std::abs(place - shapes_box.low[*k]) <= margin) room.low[*k] = place;
    if (place > middle[*k] && std::abs(place - shapes_box.high[*k]) <= margin) room.high[*k] = place;
  }
  return room;
}

Box cut_to_room(const Box& box, const Box& room) { return {box.low.cwiseMax(room.low), box.high.cwiseMin(room.high)}; }

/// NX and NY, as given, or such that square cells cover the box. A count that is not given is even, so that a line of
/// symmetry runs between cells.
FieldLayout count_cells(const Box& box, std::span<const Index> cells) {
  if (cells.size() == 2) return {box, cells[0], cells[1]};
  const Index along_longer = cells.empty() ? default_cells : cells[0];
  const double aspect = box.size().minCoeff() / box.size().maxCoeff();
  constexpr double rounding = 1e-9;  // A count that is whole but for this is not rounded up.
  const auto pairs = static_cast<Index>(std::ceil(aspect * along_longer / 2 * (1 - rounding)));
  const Index along_shorter = std::clamp<Index>(2 * pairs, 1, along_longer);
  if (box.size().x() >= box.size().y()) return {box, along_longer, along_shorter};
  return {box, along_shorter, along_longer};
}

/// The box grown until its cells are square, away from any wall.
Box with_square_cells(const FieldLayout& layout, const Box& room) {
  const Point counts(layout.nx, layout.ny);
  const Point size = layout.box.size().cwiseQuotient(counts).maxCoeff() * counts;
  const Point centred = (layout.box.low + layout.box.high - size) / 2;
  const Point low = centred.cwiseMin(room.high - size).cwiseMax(room.low);
  return cut_to_room({low, low + size}, room);
}

FieldLayout lay_out_field(const Shapes& shapes, const FieldOptions& options) {
  if (options.box) return count_cells(*options.box, options.cells);
  const Box tight = geometry::bounds(shapes.points);
  const double margin = grid_margin * tight.size().maxCoeff();
  require(margin > 0.0, "the shapes have no extent to lay a grid round; give option `grid-box=X0,Y0,X1,Y1`");
  const Box room = room_within_walls(tight, shapes.walls, margin);
  const Box loose{tight.low - Point::Constant(margin), tight.high + Point::Constant(margin)};
  FieldLayout layout = count_cells(cut_to_room(loose, room), options.cells);
  layout.box = with_square_cells(layout, room);
  return layout;
}

/// The limits are those of the reader, so that it can take back whatever is written.
void check_field_size(const FieldLayout& layout, Index frames) {
  require(layout.nx <= geometry::max_pixels / layout.ny, "a grid of ", layout.nx, " x ", layout.ny,
          " cells is past the limit of ", geometry::max_pixels, "; ask for fewer with option `cells`");
  const Index frame_bytes = layout.nx * layout.ny * Index{sizeof(double)};
  require(frames <= max_bytes / frame_bytes, frames, " fields of ", layout.nx, " x ", layout.ny,
          " cells are past the limit of ", max_bytes >> 30, " GiB; ask for fewer cells with option `cells`");
}

void fill_field(const Shapes& shapes, Index i, const FieldOptions& options, geometry::Rasteriser& rasteriser,
                const geometry::CellGrid& grid) {
  if (options.kind == FieldKind::level_set) return rasteriser.fill_level_set(shapes[i], shapes.walls, grid);
  if (options.revolved && shapes.axis) return rasteriser.fill_revolved_fractions(shapes[i], *shapes.axis, grid);
  rasteriser.fill_fractions(shapes[i], grid);
}

/// Makes a batch of fields side by side, sends it, and uses its memory again for the next.
void send_fields(const Shapes& shapes, const FieldLayout& layout, const WriteOptions& options, OutputFile& file) {
  constexpr Index batch_cells = Index{1} << 22;  // 32 MiB.
  constexpr Index most_frames = 64;              // Enough to keep the threads busy.
  const Index cells = layout.nx * layout.ny;
  const Index batch = std::min(std::clamp<Index>(batch_cells / cells, 1, most_frames), shapes.size());
  std::vector<double> values(batch * cells);
  std::vector<geometry::Rasteriser> rasterisers(batch);
  for (Index first = 0; first < shapes.size(); first += batch) {
    options.execution.report("fields", first, shapes.size());
    const Index frames = std::min(batch, shapes.size() - first);
    core::parallel_for(frames, options.execution.threads, [&](Index k) {
      const auto grid = geometry::CellGrid::filling(layout.box, layout.nx, layout.ny, &values[k * cells]);
      fill_field(shapes, first + k, options.field, rasterisers[k], grid);
    });
    file.write({reinterpret_cast<const char*>(values.data()), frames * cells * sizeof(double)});
  }
}

}  // namespace

void check_field_options(const FieldOptions& options) {
  require(!options.revolved || options.kind == FieldKind::fraction,
          "option `revolved` goes with fractions; a level set is the same in the plane and about an axis");
  require(options.cells.size() <= 2 && std::ranges::all_of(options.cells, [](Index count) { return count > 0; }),
          "option `cells` needs one or two positive numbers");
  if (options.cells.size() == 2) check_field_size({.nx = options.cells[0], .ny = options.cells[1]}, 1);
  if (!options.box) return;
  const Point size = options.box->size();
  require(size.allFinite() && size.minCoeff() > 0.0, "option `grid-box` needs X0 < X1 and Y0 < Y1, and its sides are ",
          size.x(), " and ", size.y());
}

FieldLayout write_npy_fields(const std::filesystem::path& path, const Shapes& shapes, const WriteOptions& options) {
  require(!options.field.revolved || shapes.axis.has_value(), shapes.heading(),
          "fractions of a volume of revolution need an axis; read the shapes with option `axis`");
  FieldLayout layout = lay_out_field(shapes, options.field);
  check_field_size(layout, shapes.size());

  std::vector<Index> extent{layout.ny, layout.nx};
  if (shapes.size() != 1) extent.insert(extent.begin(), shapes.size());
  OutputFile file(path);
  file.write(double_array_header(extent));
  send_fields(shapes, layout, options, file);
  file.commit();
  return layout;
}

}  // namespace shrom::io
