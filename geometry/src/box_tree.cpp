#include <shrom/geometry/box_tree.hpp>

#include <algorithm>

namespace shrom::geometry {

void BodyTree::build(ShapeView shape) {
  const Index count = shape.bodies();
  boxes_.clear();
  order_.clear();
  for (Index b = 0; b < count; ++b) {
    boxes_.push_back(bounds(shape.body(b)));
    order_.push_back(b);
  }
  nodes_.assign(BoxTree::nodes_for(count), Box());

  // Each node's bodies are halved across the longer side of their box.
  for (Index width = tree().first_leaf(); width > 2; width /= 2) {
    for (Index first = 0; first + width / 2 < count; first += width) {
      const std::span bodies = std::span(order_).subspan(first, std::min(width, count - first));
      Box all;
      for (const Index b : bodies) all = all.with(boxes_[b]);
      const int axis = all.size().x() > all.size().y() ? 0 : 1;
      std::ranges::nth_element(bodies, bodies.begin() + width / 2, {}, [&](Index b) { return boxes_[b].low[axis]; });
    }
  }
  for (Index i = 0; i < count; ++i) tree().leaf(i) = boxes_[order_[i]];
  tree().enclose_leaves();
}

}  // namespace shrom::geometry
