// The grid is quartered again and again, and each tile keeps only the segments that could be nearest to one of its
// cells. A small tile is left with a handful, however many there were, and tries them all. So every distance is exact.

#include "tracing/grids/cell_sweeps.hpp"

#include <algorithm>

namespace shrom::geometry {
namespace {

using Segments = std::span<Rasteriser::Segment>;

/// For a tile of at most this side, trying every segment is quicker than sifting them for its quarters.
constexpr Index smallest_tile = 6;

/// The cells from (left, bottom) up to, but without, (right, top).
struct CellTile {
  Index left, bottom, right, top;
};

/// The step to a point from the nearest point of a segment.
Point offset_from(const Rasteriser::Segment& segment, const Point& point) {
  const Point from_start = point - segment.start;
  const double part = from_start.dot(segment.step) * segment.per_squared_length;
  return from_start - std::min(std::max(part, 0.0), 1.0) * segment.step;
}

/// The same for the nearest of the segments, of which there is at least one.
Point offset_from_nearest(Segments segments, const Point& point) {
  Point nearest = offset_from(segments.front(), point);
  for (const Rasteriser::Segment& segment : segments.subspan(1)) {
    const Point offset = offset_from(segment, point);
    if (offset.squaredNorm() < nearest.squaredNorm()) nearest = offset;
  }
  return nearest;
}

/// Moves the segments that could be nearest somewhere in a box to the front, and returns them.
///
/// Let a segment lie at distance d from the box's centre, with the unit gradient n there. A step s away, its distance
/// is at least d + n.s, being convex, and at most d + n.s + |s|^2 / (2 d). So it cannot overtake the nearest segment,
/// which has d0 and n0, if d - d0 > (n0 - n).s + |s|^2 / (2 d0) for every step within the box.
Segments sift_segments(Segments segments, const Point& centre, const Point& half_size) {
  const Point nearest = offset_from_nearest(segments, centre);
  const double least = nearest.norm();
  const double radius = half_size.norm();
  const auto could_be_nearest = [&](const Rasteriser::Segment& segment) {
    const Point offset = offset_from(segment, centre);
    const double distance = offset.norm();
    const double lag = distance - least;
    // No distance changes faster than the point moves. Close to the interface, that is the better bound.
    if (lag > 2 * radius) return false;
    if (lag <= 0.0 || least <= radius) return true;
    const double gain_by_direction = (nearest / least - offset / distance).cwiseAbs().dot(half_size);
    const double gain_by_curvature = radius * radius / (2 * least);
    return lag <= gain_by_direction + gain_by_curvature;
  };
  return {segments.begin(), std::partition(segments.begin(), segments.end(), could_be_nearest)};
}

double with_sign_of_winding(double distance, double winding) { return winding > 0 ? -distance : distance; }

void try_every_segment(Segments segments, const CellTile& tile, const CellGrid& grid) {
  // The cells are the inner loop, so that the compiler can work on several at once.
  using TileValues = Eigen::Array<double, smallest_tile, smallest_tile, Eigen::RowMajor>;
  TileValues x;
  TileValues y;
  for (Index k = 0; k < smallest_tile; ++k) {
    const Point centre = grid.centre(tile.left + k, tile.bottom + k);
    x.col(k) = centre.x();
    y.row(k) = centre.y();
  }

  TileValues squared = TileValues::Constant(HUGE_VAL);
  for (const auto& [start, step, per_squared_length] : segments) {
    const auto across = x - start.x();
    const auto up = y - start.y();
    const TileValues part = ((across * step.x() + up * step.y()) * per_squared_length).max(0.0).min(1.0);
    squared = squared.min((across - part * step.x()).square() + (up - part * step.y()).square());
  }

  for (Index j = tile.bottom; j < tile.top; ++j) {
    for (Index i = tile.left; i < tile.right; ++i) {
      double& value = grid.row(j)[i];
      value = with_sign_of_winding(std::sqrt(squared(j - tile.bottom, i - tile.left)), value);
    }
  }
}

/// Where to halve the cells from `begin` to `end`, so that the first half is a whole number of the smallest tiles.
Index tile_middle(Index begin, Index end) {
  const Index tiles = (end - begin + smallest_tile - 1) / smallest_tile;
  return begin + tiles / 2 * smallest_tile;
}

void fill_tile(Segments segments, const CellTile& tile, const CellGrid& grid) {
  if (tile.left == tile.right || tile.bottom == tile.top) return;
  const Point first = grid.centre(tile.left, tile.bottom);
  const Point last = grid.centre(tile.right - 1, tile.top - 1);
  const Segments near = sift_segments(segments, (first + last) / 2, (last - first).cwiseAbs() / 2);

  const Index i = tile_middle(tile.left, tile.right);
  const Index j = tile_middle(tile.bottom, tile.top);
  if (i == tile.left && j == tile.bottom) return try_every_segment(near, tile, grid);
  fill_tile(near, {tile.left, tile.bottom, i, j}, grid);
  fill_tile(near, {i, tile.bottom, tile.right, j}, grid);
  fill_tile(near, {tile.left, j, i, tile.top}, grid);
  fill_tile(near, {i, j, tile.right, tile.top}, grid);
}

}  // namespace

void windings_to_distances(Segments segments, const CellGrid& grid) {
  if (!segments.empty()) return fill_tile(segments, {0, 0, grid.nx, grid.ny}, grid);
  const double diagonal = grid.spacing.cwiseProduct(Point(grid.nx, grid.ny)).norm();
  for (Index j = 0; j < grid.ny; ++j) {
    for (double& value : grid.row(j)) value = with_sign_of_winding(diagonal, value);
  }
}

}  // namespace shrom::geometry
