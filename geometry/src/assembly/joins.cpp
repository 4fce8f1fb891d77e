#include <shrom/geometry/joins.hpp>

#include <algorithm>
#include <cassert>
#include <tuple>

namespace shrom::geometry {
namespace {

/// The search for the shortest link between two outlines, down the trees of their edges at once.
struct LinkSearch {
  /// The shortest link so far.
  struct Link {
    double squared = HUGE_VAL;  ///< Its squared length.
    Index a_edge = 0;           ///< The edge of a that it touches. Of equal links, that with the first edges is taken.
    Index b_edge = 0;           ///< The edge of b.
    double on_a = 0.0;          ///< Its position on a, as point_at takes it.
    double on_b = 0.0;          ///< Its position on b.
  };

  OutlineView a;    ///< The first outline.
  OutlineView b;    ///< The second.
  BoxTree a_edges;  ///< The tree over the edges of a.
  BoxTree b_edges;  ///< The tree over the edges of b.
  Link best;        ///< The result.

  /// Offers the links from the first point of each edge to the other edge. Their last points begin other edges.
  void compare_edges(Index i, Index j) {
    const Point& a_next = a[i + 1 < std::ssize(a) ? i + 1 : 0];
    const Point& b_next = b[j + 1 < std::ssize(b) ? j + 1 : 0];
    const auto offer = [&](const Point& link, double s, double t) {
      if (std::tuple(link.squaredNorm(), i, j) < std::tie(best.squared, best.a_edge, best.b_edge)) {
        best = {link.squaredNorm(), i, j, static_cast<double>(i) + s, static_cast<double>(j) + t};
      }
    };
    const double s = nearest_on_segment(b[j], a[i], a_next);
    offer(a[i] - b[j] + s * (a_next - a[i]), s, 0.0);
    const double t = nearest_on_segment(a[i], b[j], b_next);
    offer(b[j] - a[i] + t * (b_next - b[j]), 0.0, t);
  }

  /// `squared` is the distance between the two nodes' boxes.
  void compare(Index a_node, Index b_node, double squared) {
    if (squared > best.squared || squared == HUGE_VAL) return;
    const Index a_first = (a_node - a_edges.first_leaf()) * edges_a_leaf;
    const Index b_first = (b_node - b_edges.first_leaf()) * edges_a_leaf;
    const bool a_is_leaf = a_first >= 0;
    const bool b_is_leaf = b_first >= 0;
    if (a_is_leaf && b_is_leaf) {
      for (Index i = a_first; i < std::min(a_first + edges_a_leaf, std::ssize(a)); ++i) {
        for (Index j = b_first; j < std::min(b_first + edges_a_leaf, std::ssize(b)); ++j) compare_edges(i, j);
      }
      return;
    }
    // The larger box is halved, and its nearer half comes first.
    const bool halve_a =
        b_is_leaf || (!a_is_leaf && a_edges.nodes[a_node].size().sum() > b_edges.nodes[b_node].size().sum());
    const auto half = [&](Index side) {
      const Index i = halve_a ? 2 * a_node + side : a_node;
      const Index j = halve_a ? b_node : 2 * b_node + side;
      return std::tuple(a_edges.nodes[i].squared_distance(b_edges.nodes[j]), i, j);
    };
    const auto [near, far] = std::minmax({half(0), half(1)});
    for (const auto& [distance, i, j] : {near, far}) compare(i, j, distance);
  }
};

}  // namespace

Point point_at(OutlineView outline, double position) {
  const auto edge = static_cast<std::size_t>(position);
  const Point& from = outline[edge % outline.size()];
  return from + (position - static_cast<double>(edge)) * (outline[(edge + 1) % outline.size()] - from);
}

void Joiner::box_edges(ShapeView shape) {
  edges_.clear();
  // A tree has twice as many nodes as leaves, and rounding those up to a power of two at most doubles them.
  edge_boxes_.assign(4 * (std::ssize(shape.all_points()) / edges_a_leaf + shape.bodies()), Box());
  std::span<Box> unused = edge_boxes_;
  for (Index b = 0; b < shape.bodies(); ++b) {
    const OutlineView body = shape.body(b);
    const Index n = std::ssize(body);
    const BoxTree tree{unused.first(BoxTree::nodes_for((n + edges_a_leaf - 1) / edges_a_leaf))};
    unused = unused.subspan(tree.nodes.size());
    for (Index first = 0; first < n; first += edges_a_leaf) {
      const Index end = std::min(first + edges_a_leaf, n);
      const Point& last = body[end < n ? end : 0];
      tree.leaf(first / edges_a_leaf) = bounds(body.subspan(first, end - first)).with({last, last});
    }
    tree.enclose_leaves();
    edges_.push_back(tree);
  }
}

Join Joiner::shortest_link(ShapeView shape, Index parent, Index child) const {
  LinkSearch search{shape.body(parent), shape.body(child), edges_[parent], edges_[child]};
  search.compare(1, 1, 0.0);
  return {parent, child, search.best.on_a, search.best.on_b, std::sqrt(search.best.squared)};
}

Join Joiner::join(ShapeView shape, Index parent, Index child) {
  box_edges(shape);
  return shortest_link(shape, parent, child);
}

std::span<const Join> Joiner::spanning_tree(ShapeView shape) {
  // Prim's algorithm. The shortest candidate is made more exact until it is a link, so few links are ever measured.
  constexpr Index root = 1;
  start_tree(shape);
  const Index first_leaf = bodies_.tree().first_leaf();
  push_bound(0, root);
  while (all_joined_[root] == 0) {
    const Candidate candidate = pop_shortest();
    if (is_stale(candidate)) continue;
    const auto& [join, node, exact] = candidate;
    if (exact) {
      tree_.push_back(join);
      mark_joined(node);
      push_bound(join.child, root);
    } else if (node >= first_leaf) {
      push({shortest_link(shape, join.parent, bodies_.body_at(node - first_leaf)), node, true});
    } else {
      push_bound(join.parent, 2 * node);
      push_bound(join.parent, 2 * node + 1);
    }
  }
  assert(shape.bodies() == 0 || std::ssize(tree_) == shape.bodies() - 1);
  return tree_;
}

/// Begins with body 0 alone. Leaves without a body count as joined.
void Joiner::start_tree(ShapeView shape) {
  constexpr Index candidates_a_body = 32;  // Room in advance, so that the heap seldom has to grow.
  box_edges(shape);
  bodies_.build(shape);
  const BoxTree boxes = bodies_.tree();
  tree_.clear();
  candidates_.clear();
  candidates_.reserve(candidates_a_body * shape.bodies());
  all_joined_.assign(boxes.nodes.size(), 0);
  shortest_.assign(boxes.nodes.size(), HUGE_VAL);
  for (Index i = 0; i < boxes.first_leaf(); ++i) {
    if (i >= shape.bodies() || bodies_.body_at(i) == 0) mark_joined(boxes.first_leaf() + i);
  }
}

bool Joiner::is_longer(const Candidate& a, const Candidate& b) {
  return std::tie(a.join.length, a.join.parent, a.node) > std::tie(b.join.length, b.join.parent, b.node);
}

/// Whether its bodies are all joined by now, or a shorter link to them is known.
bool Joiner::is_stale(const Candidate& candidate) const {
  return all_joined_[candidate.node] != 0 || candidate.join.length > shortest_[candidate.node];
}

void Joiner::push(const Candidate& candidate) {
  if (is_stale(candidate)) return;
  if (candidate.exact) shortest_[candidate.node] = candidate.join.length;
  const auto order = [](const Candidate& a, const Candidate& b) { return is_longer(a, b); };
  if (candidates_.size() == candidates_.capacity()) {  // A full heap sheds what is stale before it takes more memory.
    std::erase_if(candidates_, [&](const Candidate& old) { return is_stale(old); });
    std::ranges::make_heap(candidates_, order);
    candidates_.reserve(2 * candidates_.size());
  }
  candidates_.push_back(candidate);
  std::ranges::push_heap(candidates_, order);
}

/// Pushes the distance between the boxes of a body and of a node, which no link between them can be shorter than.
void Joiner::push_bound(Index parent, Index node) {
  const double bound = std::sqrt(bodies_.box_of(parent).squared_distance(bodies_.tree().nodes[node]));
  push({.join = {.parent = parent, .length = bound}, .node = node, .exact = false});
}

Joiner::Candidate Joiner::pop_shortest() {
  assert(!candidates_.empty());
  std::ranges::pop_heap(candidates_, [](const Candidate& a, const Candidate& b) { return is_longer(a, b); });
  const Candidate shortest = candidates_.back();
  candidates_.pop_back();
  return shortest;
}

/// Marks a leaf, and each node above it whose other child is marked too. The sibling of node i is i ^ 1.
void Joiner::mark_joined(Index leaf) {
  all_joined_[leaf] = 1;
  for (Index node = leaf; node > 1 && all_joined_[node ^ 1] != 0; node /= 2) all_joined_[node / 2] = 1;
}

}  // namespace shrom::geometry
