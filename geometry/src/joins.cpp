#include <shrom/geometry/joins.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

Box edge_box(OutlineView outline, Index i) {
  const Point& next = outline[i + 1 < std::ssize(outline) ? i + 1 : 0];
  return {outline[i].cwiseMin(next), outline[i].cwiseMax(next)};
}

const Point& nearest_vertex(OutlineView outline, const Point& point) {
  return *std::ranges::min_element(outline, {}, [&](const Point& vertex) { return (vertex - point).squaredNorm(); });
}

}  // namespace

Point point_at(OutlineView outline, double position) {
  const auto edge = static_cast<std::size_t>(position);
  const Point& from = outline[edge % outline.size()];
  return from + (position - static_cast<double>(edge)) * (outline[(edge + 1) % outline.size()] - from);
}

Join Joiner::join(ShapeView shape, Index parent, Index child) {
  const OutlineView a = shape.body(parent);
  const OutlineView b = shape.body(child);
  const Box box_a = bounds(a);
  const Box box_b = bounds(b);

  // A good guess first, so that only the few edges that face the other body are compared in pairs.
  const Point& guess = nearest_vertex(a, nearest_vertex(b, (box_a.low + box_a.high) / 2));
  double least = (nearest_vertex(b, guess) - guess).squaredNorm() * (1 + 1e-9) + 1e-300;
  near_edges_.clear();
  for (Index j = 0; j < std::ssize(b); ++j) {
    if (edge_box(b, j).squared_distance(box_a) <= least) near_edges_.push_back(j);
  }

  Join best{.parent = parent, .child = child};
  const auto offer = [&](const Point& link, double on_parent, double on_child) {
    if (link.squaredNorm() >= least) return;
    least = link.squaredNorm();
    best.on_parent = on_parent;
    best.on_child = on_child;
  };
  for (Index i = 0; i < std::ssize(a); ++i) {
    const Box box = edge_box(a, i);
    if (box.squared_distance(box_b) > least) continue;
    const Point& a_next = a[i + 1 < std::ssize(a) ? i + 1 : 0];
    for (const Index j : near_edges_) {
      if (edge_box(b, j).squared_distance(box) > least) continue;
      const Point& b_next = b[j + 1 < std::ssize(b) ? j + 1 : 0];
      const double s = nearest_on_segment(b[j], a[i], a_next);
      offer(a[i] - b[j] + s * (a_next - a[i]), static_cast<double>(i) + s, static_cast<double>(j));
      const double t = nearest_on_segment(a[i], b[j], b_next);
      offer(b[j] - a[i] + t * (b_next - b[j]), static_cast<double>(i), static_cast<double>(j) + t);
    }
  }
  best.length = std::sqrt(least);
  return best;
}

std::span<const Join> Joiner::spanning_tree(ShapeView shape) {
  // Prim's algorithm. The first `joined` entries are final; each later one is the best link so far to its child.
  tree_.clear();
  boxes_.clear();
  for (Index b = 0; b < shape.bodies(); ++b) {
    boxes_.push_back(bounds(shape.body(b)));
    if (b > 0) tree_.push_back({.child = b});
  }
  for (Index joined = 0, newest = 0; joined < std::ssize(tree_); newest = tree_[joined++].child) {
    const std::span waiting = std::span(tree_).subspan(joined);
    for (Join& link : waiting) {
      if (boxes_[newest].squared_distance(boxes_[link.child]) >= link.length * link.length) continue;
      const Join candidate = join(shape, newest, link.child);
      if (candidate.length < link.length) link = candidate;
    }
    std::swap(waiting[0], *std::ranges::min_element(waiting, {}, &Join::length));
  }
  return tree_;
}

}  // namespace shrom::geometry
