#pragma once

// A contour inside another is a hole in it, and a contour inside a hole is a body again.

#include <shrom/geometry/box_tree.hpp>

namespace shrom::geometry {

/// Whether most of `inner` lies within `outer`. A hole may touch its body's outline.
[[nodiscard]] bool lies_inside(OutlineView inner, OutlineView outer);

/// Finds which contours of a shape lie inside which. Once it has seen as many, it allocates nothing.
class Nesting {
 public:
  static constexpr Index no_parent = -1;

  void find(ShapeView shape);

  /// The smallest other contour that this one lies inside.
  [[nodiscard]] Index parent(Index contour) const { return parents_[contour]; }
  [[nodiscard]] bool is_hole(Index contour) const;
  /// What the contour's area counts for: 1 for an outline, and -1 for a hole.
  [[nodiscard]] int sign(Index contour) const { return is_hole(contour) ? -1 : 1; }

 private:
  void look_under(Index node, ShapeView shape, Index inner);

  BodyTree boxes_;              // A tree over the contours.
  std::vector<double> areas_;   // The area that each encloses, without sign.
  std::vector<Index> parents_;  // See parent().
};

/// The nesting of a shape, in memory of the calling thread. It is valid until that thread's next call.
[[nodiscard]] const Nesting& nesting_of(ShapeView shape);

/// The number of outlines in a shape whose outlines run anticlockwise, and whose holes run clockwise.
[[nodiscard]] Index count_outlines(ShapeView oriented);

/// The shape without the holes of a smaller area than `least`, and without all that lies in them.
[[nodiscard]] Shape fill_holes(ShapeView shape, double least = HUGE_VAL);
/// The same into memory that is used again.
void fill_holes(ShapeView shape, double least, Shape& filled);

/// One body of a shape, as the numbers of its contours.
struct BodyContours {
  Index outline = 0;         ///< The outer contour.
  std::vector<Index> holes;  ///< The contours that lie directly inside it.
};

/// The bodies in the order of their outlines. Contours that enclose nothing belong to none.
[[nodiscard]] std::vector<BodyContours> find_bodies(ShapeView shape);

/// Appends a body to `out`, with its outline anticlockwise and its holes clockwise: the inside is to the left of each
/// edge.
void append_oriented(ShapeView shape, const BodyContours& body, Shape& out);

/// The area of a region, its centroid, and the covariance of its points.
struct AreaMoments {
  double area = 0.0;             ///< Without the holes.
  Point centre = Point::Zero();  ///< The mean of p over the region.
  /// The mean of (p - centre)' (p - centre) over the region.
  Eigen::Matrix<double, 2, 2, Eigen::RowMajor | Eigen::DontAlign> covariance{{0.0, 0.0}, {0.0, 0.0}};
};

/// Of a shape whose inside is to the left of each edge.
[[nodiscard]] AreaMoments area_moments(ShapeView oriented);

}  // namespace shrom::geometry
