#include <shrom/geometry/box_tree.hpp>

#include <algorithm>
#include <numeric>
#include <queue>

namespace shrom::geometry {

void BodyTree::build(ShapeView shape) {
  boxes_.clear();
  for (Index b = 0; b < shape.bodies(); ++b) boxes_.push_back(bounds(shape.body(b)));
  arrange();
}

void BodyTree::build(std::span<const Box> boxes) {
  boxes_.assign(boxes.begin(), boxes.end());
  arrange();
}

std::vector<Index> BodyTree::nearest(const Box& box, Index count, double reach) const {
  // A node is never further than what lies under it, so the leaves leave the queue in order of distance.
  using Entry = std::pair<double, Index>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  const auto offer = [&](Index node) {
    const double squared = nodes_[node].squared_distance(box);
    if (squared < HUGE_VAL && squared <= reach * reach) queue.emplace(squared, node);
  };
  const Index first_leaf = std::ssize(nodes_) / 2;
  std::vector<Index> found;
  offer(1);
  while (!queue.empty() && std::ssize(found) < count) {
    const Index node = queue.top().second;
    queue.pop();
    if (node >= first_leaf) {
      found.push_back(order_[node - first_leaf]);
    } else {
      offer(2 * node);
      offer(2 * node + 1);
    }
  }
  return found;
}

void BodyTree::arrange() {
  const Index count = std::ssize(boxes_);
  order_.resize(count);
  std::iota(order_.begin(), order_.end(), 0);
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
