#pragma once

#include <shrom/geometry/box_tree.hpp>

namespace shrom::geometry {

/// The point of the segment from a to b that is nearest to `point`, as a fraction of the way.
[[nodiscard]] inline double nearest_on_segment(const Point& point, const Point& a, const Point& b) {
  const double along = (point - a).dot(b - a);
  return along <= 0.0 ? 0.0 : std::min(1.0, along / (b - a).squaredNorm());
}

/// The point at a position on an outline. Position 2.25 is a quarter of the way from point 2 to point 3.
[[nodiscard]] Point point_at(OutlineView outline, double position);

/// The shortest link between two bodies.
struct Join {
  Index parent = 0;
  Index child = 0;
  double on_parent = 0.0;  ///< Positions on the two outlines.
  double on_child = 0.0;
  double length = HUGE_VAL;
};

/// Finds the links between bodies. Holds only scratch memory.
class Joiner {
 public:
  [[nodiscard]] Join join(ShapeView shape, Index parent, Index child);

  /// The minimum spanning tree of the bodies, from body 0, with every parent joined before its children.
  /// Valid until the next call.
  std::span<const Join> spanning_tree(ShapeView shape);

 private:
  /// A way from a joined body to those under a node of the bodies' tree.
  struct Lead {
    Join join;  // Until it is exact, only its parent is known, and its length is a lower bound.
    Index node;
    bool exact;
  };

  void box_edges(ShapeView shape);
  [[nodiscard]] Join shortest_link(ShapeView shape, Index parent, Index child) const;

  std::vector<Box> edge_boxes_;
  std::vector<BoxTree> edges_;  // For each body.
  BodyTree bodies_;
  std::vector<char> all_joined_;  // For each node of that tree.
  std::vector<double> shortest_;  // For each node: the length of the best link known, if it is a leaf.
  std::vector<Lead> leads_;       // A heap.
  std::vector<Join> tree_;
};

}  // namespace shrom::geometry
