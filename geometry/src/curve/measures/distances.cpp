#include <shrom/geometry/box_tree.hpp>
#include <shrom/geometry/distances.hpp>
#include <shrom/geometry/morphometry.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

/// The edges of a shape, under a tree of boxes.
class Boundary {
 public:
  struct Segment {
    Point from;             ///< Its first point.
    Point along;            ///< From there to its last.
    double inverse_square;  ///< 1 / |along|^2, or 0 if it has no length.
  };
  struct Nearest {
    Point point;      ///< The point that was asked about.
    Index edge;       ///< The edge that is nearest to it.
    double distance;  ///< To that edge. It is squared while the search runs.
  };

  explicit Boundary(ShapeView shape) {
    for (Index b = 0; b < shape.bodies(); ++b) {
      const OutlineView body = shape.body(b);
      for (std::size_t i = 0; i < body.size(); ++i) {
        const Point along = body[i + 1 < body.size() ? i + 1 : 0] - body[i];
        edges_.push_back({body[i], along, along.squaredNorm() > 0.0 ? 1.0 / along.squaredNorm() : 0.0});
      }
    }
    boxes_.resize(BoxTree::nodes_for(std::ssize(edges_) / edges_a_leaf + 1));
    const BoxTree tree{boxes_};
    for (Index i = 0; i < std::ssize(edges_); ++i) {
      Box& leaf = tree.leaf(i / edges_a_leaf);
      leaf = leaf.with(bounds(std::array{edges_[i].from, Point(edges_[i].from + edges_[i].along)}));
    }
    tree.enclose_leaves();
    first_leaf_ = tree.first_leaf();
  }

  [[nodiscard]] const std::vector<Segment>& edges() const { return edges_; }

  [[nodiscard]] double squared_distance(const Point& point, Index edge) const {
    const Segment& segment = edges_[edge];
    const Point offset = point - segment.from;
    const double t = std::min(1.0, std::max(0.0, offset.dot(segment.along) * segment.inverse_square));
    return (offset - t * segment.along).squaredNorm();
  }

  /// Searches outwards from the leaf of a good guess, so that nearly every other box fails at once.
  [[nodiscard]] Nearest nearest(const Point& point, Index guess) const {
    Nearest best{point, guess, HUGE_VAL};
    const Index leaf = first_leaf_ + guess / edges_a_leaf;
    search(leaf, best);
    for (Index node = leaf; node > 1; node /= 2) search(node ^ 1, best);
    best.distance = std::sqrt(best.distance);
    return best;
  }

 private:
  void search(Index node, Nearest& best) const {
    if (boxes_[node].squared_distance({best.point, best.point}) >= best.distance) return;
    if (node < first_leaf_) {
      search(2 * node, best);
      search(2 * node + 1, best);
      return;
    }
    const Index first = (node - first_leaf_) * edges_a_leaf;
    for (Index edge = first; edge < std::min(first + edges_a_leaf, std::ssize(edges_)); ++edge) {
      const double squared = squared_distance(best.point, edge);
      best.edge = squared < best.distance ? edge : best.edge;
      best.distance = std::min(squared, best.distance);
    }
  }

  std::vector<Segment> edges_;  // Of all contours.
  Index first_leaf_;            // Of the tree.
  std::vector<Box> boxes_;      // The tree's nodes.
};

/// Raises `farthest` to the greatest distance between two samples of one edge. The distance to a single edge is convex
/// along a line, so its values at the ends bound it, and only a stretch that could hold a new maximum is halved.
void refine_farthest(const Boundary& to, const Boundary::Nearest& a, const Boundary::Nearest& b, double tolerance,
                     double& farthest) {
  constexpr double slack = 1.0001;  // Without it, parallel edges would be halved down to the tolerance.
  const double bound = std::sqrt(std::min(to.squared_distance(b.point, a.edge), to.squared_distance(a.point, b.edge)));
  if (bound <= farthest * slack + tolerance || (a.point - b.point).norm() <= tolerance) return;
  const Boundary::Nearest middle = to.nearest((a.point + b.point) / 2, a.edge);
  farthest = std::max(farthest, middle.distance);
  refine_farthest(to, a, middle, tolerance, farthest);
  refine_farthest(to, middle, b, tolerance, farthest);
}

/// The greatest and the mean distance from the points of one boundary, of this length, to the other. The mean is taken
/// by the trapezoid rule.
OutlineDistances one_way(const Boundary& from, double length, const Boundary& to) {
  constexpr double least_samples = 256;  // Long edges are divided, so that the mean does not depend on the corners.
  constexpr double same_point = 1e-9;    // In spacings. An edge that begins further from the last starts a new contour.
  constexpr double tolerance = 1e-4;     // In spacings. It ends the refinement where the two boundaries coincide.
  const double spacing = length / least_samples;
  std::vector<Boundary::Nearest> samples;
  std::vector<std::size_t> stretches;  // The samples that are joined to the one before.
  double integral = 0.0;
  for (const Boundary::Segment& edge : from.edges()) {
    const double edge_length = edge.along.norm();
    if (samples.empty() || (samples.back().point - edge.from).norm() > same_point * spacing) {
      samples.push_back(to.nearest(edge.from, 0));
    }
    const int pieces = edge_length > 0.0 ? static_cast<int>(std::ceil(edge_length / spacing)) : 0;
    for (int piece = 1; piece <= pieces; ++piece) {
      const Boundary::Nearest before = samples.back();
      stretches.push_back(samples.size());
      samples.push_back(to.nearest(edge.from + edge.along * piece / pieces, before.edge));
      integral += (before.distance + samples.back().distance) / 2 * edge_length / pieces;
    }
  }
  double farthest = std::ranges::max(samples, {}, &Boundary::Nearest::distance).distance;
  for (const std::size_t i : stretches) refine_farthest(to, samples[i - 1], samples[i], tolerance * spacing, farthest);
  return {farthest, length > 0.0 ? integral / length : farthest};
}

}  // namespace

OutlineDistances outline_distances(ShapeView a, ShapeView b) {
  const double a_length = perimeter(a);
  const double b_length = perimeter(b);
  if (a.all_points().empty() || b.all_points().empty() || !std::isfinite(a_length + b_length)) return {NAN, NAN};
  const Boundary first(a);
  const Boundary second(b);
  const OutlineDistances there = one_way(first, a_length, second);
  const OutlineDistances back = one_way(second, b_length, first);
  return {std::max(there.hausdorff, back.hausdorff), (there.chamfer + back.chamfer) / 2};
}

double solidity(ShapeView shape) {
  const double inside = area(shape);
  return inside > 0.0 ? std::min(1.0, inside / signed_area(convex_hull(shape.all_points()))) : 0.0;
}

}  // namespace shrom::geometry
