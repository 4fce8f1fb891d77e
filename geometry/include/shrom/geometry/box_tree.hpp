#pragma once

#include <shrom/geometry/outline.hpp>

#include <bit>

namespace shrom::geometry {

/// A binary tree of bounding boxes over a list of boxes, in borrowed memory. Node 1 holds all, and node i has the
/// children 2 i and 2 i + 1. Leaves past the end of the list are empty, and so infinitely far from everything.
struct BoxTree {
  std::span<Box> nodes;  ///< Node 0 is unused, and the second half are the leaves.

  [[nodiscard]] static Index nodes_for(Index leaves) {
    return 2 * static_cast<Index>(std::bit_ceil<std::size_t>(leaves));
  }
  [[nodiscard]] Index first_leaf() const { return std::ssize(nodes) / 2; }
  [[nodiscard]] Box& leaf(Index i) const { return nodes[first_leaf() + i]; }

  /// Sets the other nodes from the leaves.
  void enclose_leaves() const {
    for (Index node = first_leaf() - 1; node > 0; --node) nodes[node] = nodes[2 * node].with(nodes[2 * node + 1]);
  }
};

/// Successive edges lie together, so a run of this many makes a compact leaf.
inline constexpr Index edges_a_leaf = 4;

/// A tree over the bodies of a shape. Once it has seen as many, it allocates nothing.
class BodyTree {
 public:
  void build(ShapeView shape);
  void build(std::span<const Box> boxes);

  /// Up to `count` bodies whose boxes lie nearest to `box`, and no further than `reach`, nearest first.
  [[nodiscard]] std::vector<Index> nearest(const Box& box, Index count, double reach = HUGE_VAL) const;

  [[nodiscard]] BoxTree tree() { return {nodes_}; }
  [[nodiscard]] const Box& box_of(Index body) const { return boxes_[body]; }
  [[nodiscard]] Index body_at(Index leaf) const { return order_[leaf]; }

 private:
  void arrange();

  std::vector<Box> boxes_;    // The box of each body.
  std::vector<Index> order_;  // The body at each leaf.
  std::vector<Box> nodes_;    // The memory of the tree.
};

}  // namespace shrom::geometry
