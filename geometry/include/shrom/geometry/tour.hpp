#pragma once

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// One closed curve through all bodies of a shape, with a parameter that runs from 0 to 1 along it.
/// Edge i goes from point i to the next.
struct Tour {
  Outline points;              ///< The corners, with the bodies moved together by the compression of the gaps.
  std::vector<double> shares;  ///< Of the parameter, for each edge. They sum to 1.
  std::vector<char> is_gap;    ///< Whether each edge is a connector rather than an outline.
  std::vector<Index> bodies;   ///< The contour that each edge is part of, or for a connector that it leads to.

  void clear();
  /// Adds a point, with the edge that leaves it.
  void add(const Point& point, double share, bool gap, Index body = 0) {
    if (share <= 0.0) return;
    points.push_back(point);
    shares.push_back(share);
    is_gap.push_back(static_cast<char>(gap));
    bodies.push_back(body);
  }
  /// Scales the shares to a sum of 1.
  void normalise();
};

/// A tour at N equal steps of its parameter.
struct Loop {
  Outline points;             ///< The N samples, from the seam on.
  std::vector<double> gaps;   ///< The fraction of each step, from point i to the next, that is connector.
  std::vector<Index> bodies;  ///< For each point, as in the tour.
};

/// Samples `count` points, from the parameter `seam` on.
void sample(const Tour& tour, double seam, Index count, Loop& loop);

}  // namespace shrom::geometry
