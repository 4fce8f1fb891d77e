#include "tracing/facets/facet_links.hpp"

#include <shrom/core/error.hpp>
#include <shrom/geometry/joins.hpp>

#include <algorithm>

namespace shrom::geometry {

/// In cells: an end so near to an edge of the domain lies on it.
constexpr double on_edge = 0.25;

void FacetLinks::set_facets(OutlineView given) {
  sorted_.clear();
  for (std::size_t i = 0; i + 1 < given.size(); i += 2) {
    const Point& a = given[i];
    const Point& b = given[i + 1];
    require(std::isfinite(a.squaredNorm() + b.squaredNorm()), "facet ", i / 2, " has a coordinate that is not finite");
    if ((a - b).norm() == 0) continue;
    sorted_.push_back(std::min(std::array{a.x(), a.y(), b.x(), b.y()}, std::array{b.x(), b.y(), a.x(), a.y()}));
  }
  std::ranges::sort(sorted_);
  sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());

  ends_.clear();
  lengths_.clear();
  for (const auto& [x0, y0, x1, y1] : sorted_) {
    ends_.insert(ends_.end(), {Point(x0, y0), Point(x1, y1)});
    lengths_.push_back(Point(x1 - x0, y1 - y0).norm());
  }
  const auto middle = lengths_.begin() + std::ssize(lengths_) / 2;
  std::ranges::nth_element(lengths_, middle);
  cell_ = lengths_.empty() ? 0.0 : *middle;
}

void FacetLinks::link(std::span<const Line> edges, std::span<const Line> symmetries) {
  constexpr double coarsest = 4;  // Cells. Where an adaptive mesh is coarser, so are its gaps.
  partner_.assign(ends_.size(), unpaired);
  drop_doubles(symmetries);
  pair_ends(cell_, edges);
  pair_ends(coarsest * cell_, edges);
  // Where drops touch or part, the interface is lost in a few cells of debris. Its loose ends are joined across those.
  drop_debris(edges);
  pair_ends(2 * coarsest * cell_, edges);
}

/// The free ends within `reach` of each other, nearest first. They are found through bins of that side.
void FacetLinks::find_near_pairs(double reach) {
  constexpr std::size_t most_tries = 200;  // For each end. Along a curve there are a dozen.
  bins_.clear();
  for (Index e = 0; e < std::ssize(ends_); ++e) {
    if (partner_[e] == unpaired)
      bins_.emplace_back(std::floor(ends_[e].x() / reach), std::floor(ends_[e].y() / reach), e);
  }
  std::ranges::sort(bins_);
  pairs_.clear();
  std::size_t tries = 0;
  for (const auto& [column, row, e] : bins_) {
    for (const double x : {column - 1, column, column + 1}) {
      const auto first = std::ranges::lower_bound(bins_, std::tuple(x, row - 1, Index{0}));
      const auto last = std::ranges::upper_bound(bins_, std::tuple(x, row + 1, std::ssize(ends_)));
      tries += last - first;
      for (auto bin = first; bin < last; ++bin) {
        const Index other = std::get<2>(*bin);
        const double gap = (ends_[e] - ends_[other]).norm();
        if (e / 2 < other / 2 && gap <= reach) pairs_.push_back({gap, e, other});
      }
    }
    require(tries <= most_tries * ends_.size(), "its facets lie in a heap; a file must hold the interface at one time");
  }
  std::ranges::sort(pairs_, {}, [](const Pair& pair) { return std::tuple(pair.gap, pair.a, pair.b); });
}

/// An interface that runs along the edge between two cells leaves a little of each fluid on the wrong side. Both cells
/// then have a facet there, and the shorter lies along the longer.
bool FacetLinks::is_double_of(Index facet, Index other) const {
  constexpr double steepest = 0.3;   // The slope against the grid.
  constexpr double furthest = 0.25;  // Of the longer facet's length.
  const Point& from = ends_[2 * other];
  const Point step = ends_[2 * other + 1] - from;
  const Point own_step = ends_[2 * facet + 1] - ends_[2 * facet];
  if (own_step.squaredNorm() > step.squaredNorm()) return false;
  if (step.cwiseAbs().minCoeff() > steepest * step.cwiseAbs().maxCoeff()) return false;

  const Point middle = ends_[2 * facet] + own_step / 2;
  const double along = (middle - from).dot(step) / step.squaredNorm();
  const double across = std::abs(cross(step, middle - from)) / step.squaredNorm();
  const bool is_parallel = std::abs(cross(step, own_step)) <= std::abs(step.dot(own_step));
  return is_parallel && along > 0.0 && along < 1.0 && across <= furthest;
}

void FacetLinks::drop_doubles(std::span<const Line> symmetries) {
  find_near_pairs(cell_);
  // Segments that share their ends exactly come from contouring, which doubles nothing.
  const auto exact = std::ranges::count(pairs_, 0.0, &Pair::gap);
  if (exact >= std::ssize(ends_) / 2 * 9 / 10) return;

  dropped_.assign(ends_.size() / 2, false);
  for (const Pair& pair : pairs_) {
    const Index a = pair.a / 2;
    const Index b = pair.b / 2;
    // The two sides of a thin thread on the axis are no doubles.
    const auto parts_them = [&](const Line& line) {
      return line.height(ends_[pair.a]) * line.height(ends_[pair.b]) < 0;
    };
    if (dropped_[a] || dropped_[b] || std::ranges::any_of(symmetries, parts_them)) continue;
    dropped_[a] = is_double_of(a, b);
    dropped_[b] = !dropped_[a] && is_double_of(b, a);
  }
  erase_dropped();
}

/// Debris is an open chain with little length in its facets, unless it is a small body from edge to edge.
void FacetLinks::drop_debris(std::span<const Line> edges) {
  constexpr double longest_debris = 4;  // Cells.
  constexpr std::size_t few_ends = 20;  // Among so few, nothing is debris.
  if (ends_.size() < few_ends) return;
  const auto is_on_edge = [&](Index end) {
    return std::ranges::any_of(edges,
                               [&](const Line& edge) { return std::abs(edge.height(ends_[end])) <= on_edge * cell_; });
  };
  dropped_.assign(ends_.size() / 2, false);
  for (Index start = 0; start < std::ssize(ends_); ++start) {
    if (partner_[start] != unpaired) continue;
    double length = 0.0;
    const Index last = follow(start, [&](Index e) { length += (ends_[e] - ends_[e ^ 1]).norm(); });
    if (length > longest_debris * cell_ || (is_on_edge(start) && is_on_edge(last))) continue;
    follow(start, [&](Index e) { dropped_[e / 2] = true; });
  }
  erase_dropped();
}

/// No facet that stays may be paired with one that goes.
void FacetLinks::erase_dropped() {
  new_place_.resize(ends_.size());
  Index kept = 0;
  for (std::size_t e = 0; e < ends_.size(); ++e) {
    if (!dropped_[e / 2]) new_place_[e] = kept++;
  }
  for (std::size_t e = 0; e < ends_.size(); ++e) {
    if (dropped_[e / 2]) continue;
    ends_[new_place_[e]] = ends_[e];
    partner_[new_place_[e]] = partner_[e] == unpaired ? unpaired : new_place_[partner_[e]];
  }
  ends_.resize(kept);
  partner_.resize(kept);
}

void FacetLinks::pair_ends(double reach, std::span<const Line> edges) {
  constexpr double slack = 0.05;  // Cells. Two ends that nearly touch are joined even on an edge.
  find_near_pairs(reach);
  for (const Pair& pair : pairs_) {
    if (partner_[pair.a] != unpaired || partner_[pair.b] != unpaired) continue;
    // An end on an edge meets its own mirror image, unless another end is nearer than that.
    const auto meets_image = [&](const Line& edge) {
      const double height = std::min(std::abs(edge.height(ends_[pair.a])), std::abs(edge.height(ends_[pair.b])));
      return height <= on_edge * cell_ && pair.gap > 2 * height + slack * cell_;
    };
    if (std::ranges::any_of(edges, meets_image)) continue;
    partner_[pair.a] = pair.b;
    partner_[pair.b] = pair.a;
  }
}

}  // namespace shrom::geometry
