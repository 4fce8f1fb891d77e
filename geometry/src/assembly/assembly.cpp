#include <shrom/geometry/assembly.hpp>
#include <shrom/geometry/nesting.hpp>

#include <algorithm>
#include <tuple>

namespace shrom::geometry {
namespace {

// These three are fractions of the bodies' total perimeter.

/// The limit of a leg's share of the parameter, so that a long gap leaves samples for the bodies.
constexpr double most_leg_share = 0.15;
/// The share that a lone small body is raised to, so that it has enough samples to keep its form.
constexpr double least_body_share = 0.07;
/// The gap over which a body's perimeter fades by 1 / e from the local perimeter of another.
constexpr double local_reach = 0.05;

}  // namespace

double compress_gap(double gap, double perimeter) {
  return gap_knee * perimeter * std::asinh(gap / (gap_knee * perimeter));
}

double expand_gap(double connector, double perimeter) {
  return gap_knee * perimeter * std::sinh(std::min(connector / (gap_knee * perimeter), longest_connector));
}

const Tour& Assembler::continuous(ShapeView shape, const Point& lean) {
  tour_.clear();
  if (shape.bodies() == 1) {
    walk(shape, 0, 0.0, static_cast<double>(shape.body(0).size()), Point::Zero(), 1.0);
  } else {
    find_joins(shape, lean);
    weigh_bodies(shape);
    std::ranges::sort(joins_, {}, [](const Join& join) { return std::tuple(join.parent, join.on_parent, join.child); });
    visit(shape, 0, 0.0, Point::Zero());
  }
  tour_.normalise();
  return tour_;
}

void Assembler::find_joins(ShapeView shape, const Point& lean) {
  std::span<const Join> tree = joiner_.spanning_tree(shape);
  joins_.assign(tree.begin(), tree.end());
  if (count_outlines(shape) == shape.bodies()) return;

  // With holes, the joins are found again on a copy whose holes lean, and are then measured on the shape itself.
  lean_holes(shape, lean);
  tree = joiner_.spanning_tree(leaning_);
  joins_.assign(tree.begin(), tree.end());
  for (Join& join : joins_) {
    const Point on_parent = point_at(shape.body(join.parent), join.on_parent);
    join.length = (point_at(shape.body(join.child), join.on_child) - on_parent).norm();
  }
}

/// Copies the shape with each hole moved by most of its clearance. That vanishes as the hole bursts, so the tour stays
/// continuous there.
void Assembler::lean_holes(ShapeView shape, const Point& lean) {
  constexpr double part_of_clearance = 0.9;  // Below 1, so that the hole does not touch its body's outline.
  leaning_.clear();
  leaning_.add_bodies(shape);
  for (Index hole = 0; hole < shape.bodies(); ++hole) {
    if (signed_area(shape.body(hole)) > 0.0) continue;
    double clearance = HUGE_VAL;
    for (const Join& join : joins_) {
      if (join.parent == hole || join.child == hole) clearance = std::min(clearance, join.length);
    }
    for (Point& point : leaning_.body(hole)) point += part_of_clearance * clearance * lean;
  }
}

/// Sets each body's weight to sqrt(1 + (least_body_share perimeter / local_perimeter)^2).
void Assembler::weigh_bodies(ShapeView shape) {
  // A body's local perimeter is the sum of all perimeters, each faded by the gaps on the way to it. The two halves of a
  // body that has just split have the local perimeter that it had, so no share jumps.
  std::vector<double>& local_perimeter = weights_;
  local_perimeter.clear();
  perimeter_ = 0.0;
  for (Index b = 0; b < shape.bodies(); ++b) {
    local_perimeter.push_back(perimeter(shape.body(b)));
    perimeter_ += local_perimeter.back();
  }
  const auto fade = [&](const Join& join) { return std::exp(-join.length / (local_reach * perimeter_)); };
  // Up the tree, each body gathers the perimeters below it.
  for (auto join = joins_.rbegin(); join != joins_.rend(); ++join) {
    local_perimeter[join->parent] += fade(*join) * local_perimeter[join->child];
  }
  // Down the tree, it receives all that its parent has from elsewhere.
  for (const Join& join : joins_) {
    const double from_elsewhere = local_perimeter[join.parent] - fade(join) * local_perimeter[join.child];
    local_perimeter[join.child] += fade(join) * from_elsewhere;
  }
  for (Index b = 0; b < shape.bodies(); ++b) {
    weights_[b] = std::hypot(1.0, least_body_share * perimeter_ / local_perimeter[b]);
  }
}

/// Walks once around a body from `entry`, and around each child as its join comes by.
void Assembler::visit(ShapeView shape, Index body, double entry, const Point& offset) {
  const OutlineView outline = shape.body(body);
  const auto lap = static_cast<double>(outline.size());
  const std::span children(std::ranges::lower_bound(joins_, body, {}, &Join::parent),
                           std::ranges::upper_bound(joins_, body, {}, &Join::parent));
  double position = entry;
  // First come the joins from the entry to the outline's last point, and then those that lie before the entry.
  for (const bool wrapped : {false, true}) {
    for (const Join& join : children) {
      if ((join.on_parent < entry) != wrapped) continue;
      const double stop = join.on_parent + (wrapped ? lap : 0.0);
      walk(shape, body, position, stop, offset, weights_[body]);
      position = stop;

      const Point from = point_at(outline, join.on_parent);
      const Point to = point_at(shape.body(join.child), join.on_child);
      const double gap = (to - from).norm();
      const double length = compress_gap(gap, perimeter_);
      const Point leg = gap > 0.0 ? Point((to - from) * (length / gap)) : Point::Zero();
      // A short leg's share is its length, and a long one's tends to most_leg_share of the perimeter.
      const double share = length / (1 + length / (most_leg_share * perimeter_));
      tour_.add(from + offset, share, true, join.child);
      visit(shape, join.child, join.on_child, offset + leg - (to - from));
      tour_.add(from + offset + leg, share, true, body);
    }
  }
  walk(shape, body, position, entry + lap, offset, weights_[body]);
}

/// Adds the edges between two positions on a body.
void Assembler::walk(ShapeView shape, Index body, double from, double to, const Point& offset, double weight) {
  const OutlineView outline = shape.body(body);
  const Index n = std::ssize(outline);
  Point point = point_at(outline, from);
  for (auto i = static_cast<Index>(from) + 1; static_cast<double>(i) < to; ++i) {
    const Point& next = outline[i < n ? i : i % n];
    tour_.add(point + offset, weight * (next - point).norm(), false, body);
    point = next;
  }
  tour_.add(point + offset, weight * (point_at(outline, to) - point).norm(), false, body);
}

const Tour& Assembler::paper(ShapeView shape, Index count) {
  if (shape.bodies() == 1) return continuous(shape);
  const auto largest_but = [&](Index other) {
    Index best = other == 0 ? 1 : 0;
    for (Index b = best + 1; b < shape.bodies(); ++b) {
      if (b != other && signed_area(shape.body(b)) > signed_area(shape.body(best))) best = b;
    }
    return best;
  };
  const Index largest = largest_but(-1);
  const Index second = largest_but(largest);
  const Join join = joiner_.join(shape, std::min(largest, second), std::max(largest, second));

  tour_.clear();
  // Each body has half of the points, and one of its steps is the leg that leaves it.
  const double steps = static_cast<double>(count) / 2 - 1;
  for (const auto& [body, seam] : {std::pair(join.parent, join.on_parent), std::pair(join.child, join.on_child)}) {
    const OutlineView outline = shape.body(body);
    walk(shape, body, seam, seam + static_cast<double>(outline.size()), Point::Zero(), steps / perimeter(outline));
    tour_.add(point_at(outline, seam), 1.0, true);
  }
  tour_.normalise();
  return tour_;
}

}  // namespace shrom::geometry
