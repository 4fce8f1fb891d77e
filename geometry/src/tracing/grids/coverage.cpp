// A row of cells is swept towards higher i. An edge that runs down opens the shape, and adds all that lies after it;
// an edge that runs up closes the shape, and takes as much away. So each edge need only note, in the cells that it
// passes, how a cell's value differs from that of the cell before. Summing along the row gives the values.
// Coordinates here are those of CellGrid::to_cells.

#include "tracing/grids/cell_sweeps.hpp"
#include "tracing/grids/row_passages.hpp"

#include <algorithm>
#include <numeric>

namespace shrom::geometry {
namespace {

/// The sums along a row leave errors of some 1e-15, and a solver takes any cell that is not just 0 or 1 for interface.
constexpr double coverage_rounding = 1e-12;

/// What a place counts for along one coordinate: its distance from the axis if there is one, and else 1.
struct RadialWeight {
  std::optional<double> axis;

  [[nodiscard]] double at(double place) const { return axis ? std::abs(place - *axis) : 1.0; }

  /// The integral from `low` to `high`.
  [[nodiscard]] double between(double low, double high) const {
    const bool spans_axis = axis && low < *axis && *axis < high;
    if (spans_axis) return (at(low) * at(low) + at(high) * at(high)) / 2;
    return (high - low) * at((low + high) / 2);
  }
};

/// The point of the line through a and b whose coordinate number `fixed` has the value, or the end that is nearest.
Point point_where(const Point& a, const Point& b, int fixed, double value) {
  const bool ascends = a[fixed] < b[fixed];
  const Point& low = ascends ? a : b;
  const Point& high = ascends ? b : a;
  if (value <= low[fixed]) return low;
  if (value >= high[fixed]) return high;
  Point point = low + (value - low[fixed]) / (high[fixed] - low[fixed]) * (high - low);
  point[fixed] = value;
  return point;
}

/// Cuts the edge from a to b where its coordinate number `along` is a whole number from 0 to `cells`, and calls
/// visit(cell, from, to) for each piece, in the edge's direction. All before cell 0 counts as cell -1, and all after
/// the last cell is left out.
template <class Visit>
void cut_at_cells(const Point& a, const Point& b, int along, Index cells, const Visit& visit) {
  const auto cell_of = [&](const Point& point) {
    return static_cast<Index>(std::floor(std::clamp<double>(point[along], -1, cells)));
  };
  const Index last = cell_of(b);
  const bool ascends = a[along] < b[along];
  Point from = a;
  for (Index cell = cell_of(a); cell != last; cell += ascends ? 1 : -1) {
    const Point to = point_where(a, b, along, ascends ? cell + 1 : cell);
    if (cell < cells) visit(cell, from, to);
    from = to;
  }
  if (last < cells) visit(last, from, b);
}

/// Notes the differences that edges make to the covered share of cells.
class CoverageNotes {
 public:
  CoverageNotes(const std::optional<Axis>& axis, const CellGrid& grid) : grid_(grid) {
    if (!axis) return;
    radial_ = constant_coordinate(*axis).value_or(0);
    weights_[radial_].axis = grid.to_cells(axis->origin)[radial_];
  }

  /// The weight has a kink at the axis, so an edge that crosses it is taken in two parts.
  void add_edge(const Point& a, const Point& b) const {
    const std::optional<double>& axis = weights_[radial_].axis;
    const bool crosses_axis = axis && (a[radial_] < *axis) != (b[radial_] < *axis);
    if (!crosses_axis) return add_on_one_side(a, b);
    const Point crossing = point_where(a, b, radial_, *axis);
    add_on_one_side(a, crossing);
    add_on_one_side(crossing, b);
  }

 private:
  void add_on_one_side(const Point& a, const Point& b) const {
    cut_at_cells(a, b, 1, grid_.ny, [&](Index j, const Point& enters, const Point& leaves) {
      if (j < 0) return;
      cut_at_cells(enters, leaves, 0, grid_.nx,
                   [&](Index i, const Point& from, const Point& to) { add_in_cell(i, j, from, to); });
    });
  }

  void add_in_cell(Index i, Index j, const Point& from, const Point& to) const {
    const RadialWeight& of_x = weights_[0];
    const RadialWeight& of_y = weights_[1];
    const std::span<double> row = grid_.row(j);
    const Point middle = (from + to) / 2;
    const double descent = (from.y() - to.y()) / of_y.between(j, j + 1);
    const double of_later_cells = descent * of_y.at(middle.y());
    if (i < 0) {
      row[0] += of_later_cells;
      return;
    }

    // What lies after a point of the edge is quadratic along the edge, so Simpson's rule is exact.
    const auto after = [&](const Point& point) { return of_y.at(point.y()) * of_x.between(point.x(), i + 1); };
    const double mean_after = (after(from) + 4 * after(middle) + after(to)) / 6;
    const double of_this_cell = descent * mean_after / of_x.between(i, i + 1);
    row[i] += of_this_cell;
    if (i + 1 < grid_.nx) row[i + 1] += of_later_cells - of_this_cell;
  }

  const CellGrid& grid_;
  std::array<RadialWeight, 2> weights_;
  int radial_ = 0;  // The coordinate that measures the radius, if there is an axis.
};

/// Lets note(from, to) mark the cleared grid for each edge, and sums the marks along each row.
template <class Note>
void sweep_rows(ShapeView oriented, const CellGrid& grid, const Note& note) {
  for (Index j = 0; j < grid.ny; ++j) std::ranges::fill(grid.row(j), 0.0);

  // A grid with one negative spacing sees the shape in a mirror, with the inside to the right of each edge.
  const bool is_mirrored = (grid.spacing.x() < 0) != (grid.spacing.y() < 0);
  for (Index c = 0; c < oriented.bodies(); ++c) {
    Point from = grid.to_cells(oriented.body(c).back());
    for (const Point& point : oriented.body(c)) {
      const Point to = grid.to_cells(point);
      note(is_mirrored ? to : from, is_mirrored ? from : to);
      from = to;
    }
  }

  for (Index j = 0; j < grid.ny; ++j) {
    const std::span<double> row = grid.row(j);
    std::partial_sum(row.begin(), row.end(), row.begin());
  }
}

double rounded_share(double share) {
  if (share < coverage_rounding) return 0.0;
  return share > 1 - coverage_rounding ? 1.0 : share;
}

}  // namespace

void cover_cells(ShapeView oriented, const std::optional<Axis>& axis, const CellGrid& grid) {
  const CoverageNotes notes(axis, grid);
  sweep_rows(oriented, grid, [&](const Point& from, const Point& to) { notes.add_edge(from, to); });
  for (Index j = 0; j < grid.ny; ++j) {
    for (double& share : grid.row(j)) share = rounded_share(share);
  }
}

void wind_about_centres(ShapeView oriented, const CellGrid& grid) {
  const Point first_centre(0.5, 0.5);
  const auto note = [&](Index j, Index i, int step) { grid.row(j)[i] += step; };
  sweep_rows(oriented, grid, [&](const Point& from, const Point& to) {
    note_passages(from - first_centre, to - first_centre, grid.nx, grid.ny, note);
  });
}

}  // namespace shrom::geometry
