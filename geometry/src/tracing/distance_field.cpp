#include <shrom/geometry/distance_field.hpp>

#include "tracing/grids/row_passages.hpp"

#include <algorithm>
#include <cassert>
#include <numbers>
#include <numeric>
#include <utility>

namespace shrom::geometry {
namespace {

/// Distances are exact within `band` nodes of an edge. Further off they are smooth, and are interpolated between every
/// `coarse`-th node.
constexpr Index band = 4;
constexpr Index coarse = 4;

/// So many nodes of a row are worked on at once.
using Lanes = Eigen::Array<float, 1, 4>;

/// An edge of a shape, in the grid's units.
struct Edge {
  static constexpr float least_squared_length = 1e-12F;  ///< Keeps an edge of no length from dividing by zero.

  float x;                   ///< The column of its first point.
  float y;                   ///< The row of its first point.
  float dx;                  ///< The columns from there to its last point.
  float dy;                  ///< The rows from there to its last point.
  float per_squared_length;  ///< 1 / (dx^2 + dy^2).

  Edge(const Point& from, const Point& to)
      : x(static_cast<float>(from.x())),
        y(static_cast<float>(from.y())),
        dx(static_cast<float>(to.x() - from.x())),
        dy(static_cast<float>(to.y() - from.y())),
        per_squared_length(1 / (dx * dx + dy * dy + least_squared_length)) {}

  /// The squared distance of one place from this edge.
  [[nodiscard]] float squared_distance(float column, float row) const {
    const float across = column - x;
    const float down = row - y;
    const float along = std::clamp((across * dx + down * dy) * per_squared_length, 0.0F, 1.0F);
    return std::pow(across - along * dx, 2.0F) + std::pow(down - along * dy, 2.0F);
  }

  /// Lowers the squared distances of some nodes of a row to those from this edge.
  void approach(const Lanes& columns, float row, float* squared) const {
    const Lanes across = columns - x;
    const float down = row - y;
    const Lanes along = ((across * dx + down * dy) * per_squared_length).max(0.0F).min(1.0F);
    Eigen::Map<Lanes> nearest(squared);
    nearest = nearest.min((across - along * dx).square() + (down - along * dy).square());
  }
};

/// Leaves out each point that lies within `least_step` nodes of the last that was kept.
std::vector<Edge> edges_on(ShapeView shape, const Grid& grid, double least_step) {
  std::vector<Edge> edges;
  edges.reserve(shape.all_points().size());
  for (Index b = 0; b < shape.bodies(); ++b) {
    const OutlineView contour = shape.body(b);
    const Point first = grid.to_nodes(contour[0]);
    Point from = first;
    for (const Point& point : contour) {
      const Point to = grid.to_nodes(point);
      if ((to - from).squaredNorm() > least_step * least_step) {
        edges.emplace_back(from, to);
        from = to;
      }
    }
    edges.emplace_back(from, first);
  }
  return edges;
}

/// Squared distances, which are exact within the band and too large elsewhere.
MatrixF near_distances(std::span<const Edge> edges, const Grid& grid) {
  MatrixF squared = MatrixF::Constant(grid.rows, grid.columns + Lanes::SizeAtCompileTime, HUGE_VALF);
  const auto nodes_near = [](float from, float step, Index nodes) {
    const auto node = [&](float at) { return static_cast<Index>(std::clamp(at + 1, 0.0F, static_cast<float>(nodes))); };
    return std::pair(node(std::min(from, from + step) - band), node(std::max(from, from + step) + band));
  };
  for (const Edge edge : edges) {
    const auto [left, right] = nodes_near(edge.x, edge.dx, grid.columns);
    const auto [top, bottom] = nodes_near(edge.y, edge.dy, grid.rows);
    for (Index x = left; x < right; x += Lanes::SizeAtCompileTime) {
      const Lanes columns = Lanes(0, 1, 2, 3) + static_cast<float>(x);
      for (Index y = top; y < bottom; ++y) edge.approach(columns, static_cast<float>(y), &squared(y, x));
    }
  }
  return squared;
}

/// The distances of every `coarse`-th node, and of one beyond the last. Each tile of them tries only the edges that are
/// at most its diagonal further from its centre than the nearest is.
MatrixF coarse_distances(std::span<const Edge> edges, const Grid& grid) {
  constexpr Index tile = Lanes::SizeAtCompileTime;
  constexpr float half_side = (tile - 1) * coarse / 2.0F;
  const auto whole_tiles = [&](Index nodes) { return ((nodes - 1) / coarse + 1 + tile) / tile * tile; };
  MatrixF squared = MatrixF::Constant(whole_tiles(grid.rows), whole_tiles(grid.columns), HUGE_VALF);
  RowF from_centre(edges.size());
  for (Index top = 0; top < squared.rows(); top += tile) {
    for (Index left = 0; left < squared.cols(); left += tile) {
      const float centre_x = static_cast<float>(left * coarse) + half_side;
      const float centre_y = static_cast<float>(top * coarse) + half_side;
      for (Index e = 0; e < from_centre.size(); ++e) from_centre[e] = edges[e].squared_distance(centre_x, centre_y);
      const float reach = std::sqrt(from_centre.minCoeff()) + 2 * std::numbers::sqrt2_v<float> * half_side;
      const Lanes columns = (Lanes(0, 1, 2, 3) + static_cast<float>(left)) * coarse;
      for (Index e = 0; e < from_centre.size(); ++e) {
        if (from_centre[e] > reach * reach) continue;
        const Edge edge = edges[e];
        for (Index y = top; y < top + tile; ++y)
          edge.approach(columns, static_cast<float>(y * coarse), &squared(y, left));
      }
    }
  }
  return squared.cwiseSqrt();
}

/// Each row of coarse values, interpolated linearly to all columns.
MatrixF widened(const MatrixF& values, Index columns) {
  MatrixF wide(values.rows(), columns);
  for (Index y = 0; y < wide.rows(); ++y) {
    for (Index x = 0; x < columns; ++x) {
      const float left = values(y, x / coarse);
      wide(y, x) = left + static_cast<float>(x % coarse) / coarse * (values(y, x / coarse + 1) - left);
    }
  }
  return wide;
}

}  // namespace

Grid Grid::covering(const Box& box, double spacing) {
  // The coarse nodes lie evenly about (0, 0) too, so that a symmetric shape has a symmetric field.
  const Point first = (box.low / spacing / coarse).array().floor() * coarse;
  const Point nodes = (box.high / spacing).array().ceil() - first.array() + 1;
  return {spacing * first, spacing, static_cast<Index>(nodes.y()), static_cast<Index>(nodes.x())};
}

MatrixOf<int> windings(ShapeView shape, const Grid& grid) {
  MatrixOf<int> steps = MatrixOf<int>::Zero(grid.rows, grid.columns);
  const auto note = [&](Index row, Index column, int step) { steps(row, column) += step; };
  for (Index b = 0; b < shape.bodies(); ++b) {
    Point from = grid.to_nodes(shape.body(b).back());
    for (const Point& point : shape.body(b)) {
      const Point to = grid.to_nodes(point);
      note_passages(from, to, grid.columns, grid.rows, note);
      from = to;
    }
  }
  for (auto row : steps.rowwise()) std::partial_sum(row.begin(), row.end(), row.begin());
  return steps;
}

MatrixF signed_distances(ShapeView oriented, const Grid& grid) {
  constexpr double least_step = 0.25;  // Nodes. Closer points add nothing that the grid could show.
  const std::vector<Edge> edges = edges_on(oriented, grid, least_step);
  const MatrixF near = near_distances(edges, grid);
  const MatrixF far = widened(coarse_distances(edges, grid), grid.columns);
  const MatrixOf<int> laps = windings(oriented, grid);
  MatrixF field(grid.rows, grid.columns);
  for (Index y = 0; y < grid.rows; ++y) {
    const float part = static_cast<float>(y % coarse) / coarse;
    const auto smooth = ((1 - part) * far.row(y / coarse) + part * far.row(y / coarse + 1)).array();
    // Only beyond the band can the smooth distance be the smaller.
    const auto distance = near.row(y).head(grid.columns).array().sqrt().min(smooth.max(float{band}));
    const auto is_inside = laps.row(y).cast<float>().array().max(0.0F).min(1.0F);  // 1 or 0.
    field.row(y) = distance * (2 * is_inside - 1);
  }
  return field;
}

FieldValue field_at(const MatrixViewF& field, const Point& nodes) {
  assert(field.rows() >= 2 && field.cols() >= 2);
  const Point within = nodes.cwiseMax(0.0).cwiseMin(Point(field.cols() - 1, field.rows() - 1));
  const Index x = std::min(static_cast<Index>(within.x()), field.cols() - 2);
  const Index y = std::min(static_cast<Index>(within.y()), field.rows() - 2);
  const Point part = within - Point(x, y);
  const double upper_slope = field(y, x + 1) - field(y, x);
  const double lower_slope = field(y + 1, x + 1) - field(y + 1, x);
  const double upper = field(y, x) + part.x() * upper_slope;
  const double lower = field(y + 1, x) + part.x() * lower_slope;
  return {upper + part.y() * (lower - upper), {upper_slope + part.y() * (lower_slope - upper_slope), lower - upper}};
}

}  // namespace shrom::geometry
