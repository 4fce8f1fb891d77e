#pragma once

#include <shrom/geometry/domain.hpp>

namespace shrom::geometry {

/// Closes the open curves of an interface along the edges of a solver's domain. Once it has seen as many curves, it
/// allocates nothing.
class Closer {
 public:
  /// The edges have the domain to their left, and so bound a convex region.
  void set_edges(std::span<const Line> edges);

  /// The edge that a point is nearest to, if that is within `reach`.
  [[nodiscard]] std::optional<Index> edge_at(const Point& point, double reach) const;

  /// Appends closed contours to `shape`. Each of the `curves` has both ends near edges. Far from all curves, the edges
  /// are taken to be dry. Returns false, and appends nothing, if liquid would have to reach to infinity.
  [[nodiscard]] bool close(ShapeView curves, Shape& shape);

 private:
  /// Where a curve meets the boundary. End e belongs to curve e / 2, and is its last point if e is odd.
  struct Landing {
    Index edge;  // Counted from the dry corner.
    double along;
    Index end;
  };

  /// Where an edge meets the next. Nothing if the boundary goes off to infinity between them.
  [[nodiscard]] std::optional<Point> corner_after(Index edge) const;
  void begin_at_dry_corner(OutlineView points);
  void append_curve(ShapeView curves, Index from_end, Shape& shape) const;
  void append_corners(Index from_edge, Index to_edge, Shape& shape) const;

  std::vector<Line> edges_;  // Anticlockwise round the domain.
  std::vector<Landing> landings_;
  std::vector<Index> landing_of_;
  std::vector<bool> used_;
};

}  // namespace shrom::geometry
