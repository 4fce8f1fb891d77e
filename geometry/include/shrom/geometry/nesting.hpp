#pragma once

// A contour inside another is a hole in it, and a contour inside a hole is a body again.

#include <shrom/geometry/outline.hpp>

namespace shrom::geometry {

/// Whether most of `inner` lies within `outer`. A hole may touch its body's outline.
[[nodiscard]] bool lies_inside(OutlineView inner, OutlineView outer);

/// One body of a shape, as the numbers of its contours.
struct BodyContours {
  Index outline = 0;
  std::vector<Index> holes;
};

/// The bodies in the order of their outlines. Contours that enclose nothing belong to none.
[[nodiscard]] std::vector<BodyContours> find_bodies(ShapeView shape);

/// Appends a body to `out`, with its outline anticlockwise and its holes clockwise: the inside is to the left of each
/// edge.
void append_oriented(ShapeView shape, const BodyContours& body, Shape& out);

/// The area of a region, its centroid, and the covariance of its points.
struct AreaMoments {
  double area = 0.0;
  Point centre = Point::Zero();
  Eigen::Matrix<double, 2, 2, Eigen::RowMajor | Eigen::DontAlign> covariance{{0.0, 0.0}, {0.0, 0.0}};
};

/// Of a shape whose inside is to the left of each edge.
[[nodiscard]] AreaMoments area_moments(ShapeView oriented);

}  // namespace shrom::geometry
