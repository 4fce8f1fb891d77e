#include <shrom/geometry/joins.hpp>

#include <algorithm>
#include <tuple>

namespace shrom::geometry {
namespace {

/// The search for the shortest link between two outlines, down the trees of their edges at once.
struct LinkSearch {
  OutlineView a;
  OutlineView b;
  BoxTree a_edges;
  BoxTree b_edges;
  /// The squared length; the two edges, so that of equal links the first is taken; and the positions.
  std::tuple<double, Index, Index, double, double> best{HUGE_VAL, 0, 0, 0.0, 0.0};

  void compare_edges(Index i, Index j) {
    const Point& a_next = a[i + 1 < std::ssize(a) ? i + 1 : 0];
    const Point& b_next = b[j + 1 < std::ssize(b) ? j + 1 : 0];
    const auto offer = [&](const Point& link, double s, double t) {
      if (std::tuple(link.squaredNorm(), i, j) < std::tie(get<0>(best), get<1>(best), get<2>(best))) {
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
    if (squared > get<0>(best) || squared == HUGE_VAL) return;
    const Index a_first = (a_node - a_edges.first_leaf()) * edges_a_leaf;
    const Index b_first = (b_node - b_edges.first_leaf()) * edges_a_leaf;
    if (a_first >= 0 && b_first >= 0) {
      for (Index i = a_first; i < std::min(a_first + edges_a_leaf, std::ssize(a)); ++i) {
        for (Index j = b_first; j < std::min(b_first + edges_a_leaf, std::ssize(b)); ++j) compare_edges(i, j);
      }
      return;
    }
    // The larger box is halved, and its nearer half comes first.
    const bool halve_a =
        b_first >= 0 || (a_first < 0 && a_edges.nodes[a_node].size().sum() > b_edges.nodes[b_node].size().sum());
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
  const auto [squared, i, j, on_parent, on_child] = search.best;
  return {parent, child, on_parent, on_child, std::sqrt(squared)};
}

Join Joiner::join(ShapeView shape, Index parent, Index child) {
  box_edges(shape);
  return shortest_link(shape, parent, child);
}

std::span<const Join> Joiner::spanning_tree(ShapeView shape) {
  // Prim's algorithm. The shortest lead is made more exact until it is a link, so few links are ever measured.
  box_edges(shape);
  bodies_.build(shape);
  const BoxTree boxes = bodies_.tree();
  const auto is_longer = [](const Lead& a, const Lead& b) {
    return std::tie(a.join.length, a.join.parent, a.node) > std::tie(b.join.length, b.join.parent, b.node);
  };
  const auto is_stale = [&](const Lead& lead) {
    return all_joined_[lead.node] != 0 || lead.join.length > shortest_[lead.node];
  };
  const auto add = [&](const Lead& lead) {
    if (is_stale(lead)) return;
    if (lead.exact) shortest_[lead.node] = lead.join.length;
    if (leads_.size() == leads_.capacity()) {
      std::erase_if(leads_, is_stale);
      std::ranges::make_heap(leads_, is_longer);
      leads_.reserve(2 * leads_.size());
    }
    leads_.push_back(lead);
    std::ranges::push_heap(leads_, is_longer);
  };
  const auto add_bound = [&](Index parent, Index node) {
    add({{.parent = parent, .length = std::sqrt(bodies_.box_of(parent).squared_distance(boxes.nodes[node]))},
         node,
         false});
  };
  const auto mark_joined = [&](Index node) {
    for (all_joined_[node] = 1; node > 1 && all_joined_[node ^ 1] != 0; node /= 2) all_joined_[node / 2] = 1;
  };

  tree_.clear();
  leads_.clear();
  leads_.reserve(32 * shape.bodies());
  all_joined_.assign(boxes.nodes.size(), 0);
  shortest_.assign(boxes.nodes.size(), HUGE_VAL);
  for (Index i = 0; i < boxes.first_leaf(); ++i) {
    if (i >= shape.bodies() || bodies_.body_at(i) == 0) mark_joined(boxes.first_leaf() + i);
  }
  for (add_bound(0, 1); all_joined_[1] == 0;) {
    std::ranges::pop_heap(leads_, is_longer);
    const Lead lead = leads_.back();
    leads_.pop_back();
    if (is_stale(lead)) continue;
    const auto& [join, node, exact] = lead;
    if (exact) {
      tree_.push_back(join);
      mark_joined(node);
      add_bound(join.child, 1);
    } else if (node >= boxes.first_leaf()) {
      add({shortest_link(shape, join.parent, bodies_.body_at(node - boxes.first_leaf())), node, true});
    } else {
      add_bound(join.parent, 2 * node);
      add_bound(join.parent, 2 * node + 1);
    }
  }
  return tree_;
}

}  // namespace shrom::geometry
