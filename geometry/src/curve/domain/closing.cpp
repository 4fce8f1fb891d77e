#include <shrom/geometry/closing.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

const Point& end_of(ShapeView curves, Index end) {
  return end % 2 == 0 ? curves.body(end / 2).front() : curves.body(end / 2).back();
}

}  // namespace

void Closer::set_edges(std::span<const Line> edges) {
  edges_.assign(edges.begin(), edges.end());
  std::ranges::sort(edges_, {}, [](const Line& edge) { return std::atan2(edge.direction.y(), edge.direction.x()); });
}

std::optional<Index> Closer::edge_at(const Point& point, double reach) const {
  const auto distance = [&](const Line& edge) { return std::abs(edge.height(point)); };
  const auto nearest = std::ranges::min_element(edges_, {}, distance);
  if (nearest == edges_.end() || distance(*nearest) > reach) return std::nullopt;
  return nearest - edges_.begin();
}

std::optional<Point> Closer::corner_after(Index edge) const {
  constexpr double parallel = 1e-9;
  const Line& before = edges_[edge];
  const Line& after = edges_[(edge + 1) % edges_.size()];
  const double turn = cross(before.direction, after.direction);
  if (turn < parallel) return std::nullopt;
  return before.origin + after.height(before.origin) / turn * before.direction;
}

/// The corner that is furthest from the curves is taken to be dry. A corner at infinity always is.
void Closer::begin_at_dry_corner(OutlineView points) {
  Index driest = 0;
  double furthest = -1.0;
  for (Index edge = 0; edge < std::ssize(edges_); ++edge) {
    double distance = HUGE_VAL;
    if (const std::optional<Point> corner = corner_after(edge)) {
      for (const Point& point : points) distance = std::min(distance, (point - *corner).squaredNorm());
    }
    if (distance <= furthest) continue;
    furthest = distance;
    driest = edge;
  }
  std::rotate(edges_.begin(), edges_.begin() + driest + 1, edges_.end());
}

void Closer::append_curve(ShapeView curves, Index from_end, Shape& shape) const {
  const auto append_foot = [&](Index end) {
    shape.points.push_back(edges_[landings_[landing_of_[end]].edge].foot(end_of(curves, end)));
  };
  const OutlineView curve = curves.body(from_end / 2);
  const OutlineView inner = curve.subspan(1, curve.size() - 2);
  append_foot(from_end);
  if (from_end % 2 == 0) shape.points.insert(shape.points.end(), inner.begin(), inner.end());
  if (from_end % 2 == 1) shape.points.insert(shape.points.end(), inner.rbegin(), inner.rend());
  append_foot(from_end ^ 1);
}

void Closer::append_corners(Index from_edge, Index to_edge, Shape& shape) const {
  const auto append = [&](Index edge) {
    if (const std::optional<Point> corner = corner_after(edge)) shape.points.push_back(*corner);
  };
  for (Index edge = from_edge; edge < to_edge; ++edge) append(edge);
  for (Index edge = from_edge - 1; edge >= to_edge; --edge) append(edge);
}

bool Closer::close(ShapeView curves, Shape& shape) {
  if (curves.bodies() == 0) return true;
  begin_at_dry_corner(curves.all_points());
  landings_.clear();
  for (Index end = 0; end < 2 * curves.bodies(); ++end) {
    const Index edge = edge_at(end_of(curves, end), HUGE_VAL).value_or(0);
    landings_.push_back({edge, edges_[edge].along(end_of(curves, end)), end});
  }
  std::ranges::sort(landings_, {}, [](const Landing& l) { return std::tuple(l.edge, l.along, l.end); });
  landing_of_.resize(landings_.size());
  for (Index k = 0; k < std::ssize(landings_); ++k) landing_of_[landings_[k].end] = k;

  // Round the boundary, dry and wet stretches take turns. So it is wet between landings 2 k and 2 k + 1.
  for (std::size_t k = 0; k < landings_.size(); k += 2) {
    for (Index edge = landings_[k].edge; edge < landings_[k + 1].edge; ++edge) {
      if (!corner_after(edge)) return false;
    }
  }
  used_.assign(curves.bodies(), false);
  for (Index first = 0; first < curves.bodies(); ++first) {
    if (used_[first]) continue;
    for (Index end = 2 * first; !used_[end / 2];) {
      used_[end / 2] = true;
      append_curve(curves, end, shape);
      const Index arrival = landing_of_[end ^ 1];
      const Index departure = arrival ^ 1;
      append_corners(landings_[arrival].edge, landings_[departure].edge, shape);
      end = landings_[departure].end;
    }
    shape.end_body();
  }
  return true;
}

}  // namespace shrom::geometry
