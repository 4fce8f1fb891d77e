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
  Index parent = 0;          ///< The body that the link leaves.
  Index child = 0;           ///< The body that it leads to.
  double on_parent = 0.0;    ///< Its position on the parent's outline, as point_at takes it.
  double on_child = 0.0;     ///< Its position on the child's outline.
  double length = HUGE_VAL;  ///< The distance between those two points.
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
  struct Candidate {
    Join join;   // Until it is exact, only its parent is known, and its length is a lower bound.
    Index node;  // Of the bodies' tree.
    bool exact;  // Whether the link has been measured between the outlines, and not only between boxes.
  };

  void box_edges(ShapeView shape);
  [[nodiscard]] Join shortest_link(ShapeView shape, Index parent, Index child) const;

  void start_tree(ShapeView shape);
  [[nodiscard]] static bool is_longer(const Candidate& a, const Candidate& b);
  [[nodiscard]] bool is_stale(const Candidate& candidate) const;
  void push(const Candidate& candidate);
  void push_bound(Index parent, Index node);
  [[nodiscard]] Candidate pop_shortest();
  void mark_joined(Index leaf);

  std::vector<Box> edge_boxes_;        // The memory of the trees in edges_.
  std::vector<BoxTree> edges_;         // For each body, a tree over its edges.
  BodyTree bodies_;                    // A tree over the bodies.
  std::vector<char> all_joined_;       // For each node of that tree, whether all bodies under it are joined.
  std::vector<double> shortest_;       // For each node: the length of the best link known, if it is a leaf.
  std::vector<Candidate> candidates_;  // A heap, with the shortest on top.
  std::vector<Join> tree_;             // The result.
};

}  // namespace shrom::geometry
