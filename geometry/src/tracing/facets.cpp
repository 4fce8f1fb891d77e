#include <shrom/core/error.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/facets.hpp>

#include <algorithm>
#include <array>
#include <tuple>

namespace shrom::geometry {
namespace {

constexpr Index unpaired = -1;

/// The ends without facets of no length, and without the copies that parallel solvers write. In a fixed order.
Outline distinct_facets(OutlineView ends) {
  std::vector<std::array<double, 4>> facets;
  for (std::size_t i = 0; i + 1 < ends.size(); i += 2) {
    const Point& a = ends[i];
    const Point& b = ends[i + 1];
    require(std::isfinite(a.squaredNorm() + b.squaredNorm()), "facet ", i / 2, " has a coordinate that is not finite");
    if ((a - b).norm() == 0) continue;
    facets.push_back(std::min(std::array{a.x(), a.y(), b.x(), b.y()}, std::array{b.x(), b.y(), a.x(), a.y()}));
  }
  std::ranges::sort(facets);
  facets.erase(std::unique(facets.begin(), facets.end()), facets.end());
  Outline distinct;
  for (const auto& f : facets) distinct.insert(distinct.end(), {Point(f[0], f[1]), Point(f[2], f[3])});
  return distinct;
}

/// End e belongs to facet e / 2, whose other end is e ^ 1.
class FacetChainer {
 public:
  explicit FacetChainer(Outline ends) : ends_(std::move(ends)), partner_(ends_.size(), unpaired) {
    std::vector<double> lengths;
    for (Index e = 0; e < std::ssize(ends_); e += 2) lengths.push_back(length(e));
    unit_ = core::median(lengths);
    const Box box = bounds(ends_);
    for (const int across : {0, 1}) {
      if (std::min(std::abs(box.low[across]), std::abs(box.high[across])) <= axis_reach()) across_ = across;
    }
    pair_ends(unit_);
    pair_ends(4 * unit_);  // Where an adaptive mesh is coarser, so are its gaps.
  }

  ChainedFacets chains() {
    ChainedFacets result;
    std::vector<bool> used(ends_.size() / 2);
    for (const bool open : {true, false}) {  // What is left after the open chains are loops.
      for (Index start = 0; start < std::ssize(ends_); ++start) {
        if (used[start / 2] || (open && partner_[start] != unpaired)) continue;
        Outline chain;
        Index last = start;
        for (Index e = start; e != unpaired && !used[e / 2]; e = partner_[last]) {
          used[e / 2] = true;
          chain.emplace_back(partner_[e] == unpaired ? ends_[e] : Point((ends_[e] + ends_[partner_[e]]) / 2));
          last = e ^ 1;
        }
        if (open) chain.push_back(ends_[last]);
        add_chain(std::move(chain), open, result);
      }
    }
    return result;
  }

 private:
  [[nodiscard]] double length(Index e) const { return (ends_[e] - ends_[e ^ 1]).norm(); }
  [[nodiscard]] double axis_reach() const { return 0.25 * unit_; }
  [[nodiscard]] bool on_axis(const Point& point) const {
    return across_ >= 0 && std::abs(point[across_]) <= axis_reach();
  }

  /// The free ends within `reach` of each other, found through a grid of that spacing.
  [[nodiscard]] std::vector<std::tuple<double, Index, Index>> near_pairs(double reach) const {
    std::vector<std::tuple<double, double, Index>> cells;
    for (Index e = 0; e < std::ssize(ends_); ++e) {
      if (partner_[e] == unpaired)
        cells.emplace_back(std::floor(ends_[e].x() / reach), std::floor(ends_[e].y() / reach), e);
    }
    std::ranges::sort(cells);
    std::vector<std::tuple<double, Index, Index>> pairs;
    std::size_t tried = 0;
    for (const auto& [column, row, e] : cells) {
      for (const double x : {column - 1, column, column + 1}) {
        const auto last = std::ranges::upper_bound(cells, std::tuple(x, row + 1, std::ssize(ends_)));
        for (auto cell = std::ranges::lower_bound(cells, std::tuple(x, row - 1, Index{0})); cell < last;
             ++cell, ++tried) {
          const Index other = std::get<2>(*cell);
          const double gap = (ends_[e] - ends_[other]).norm();
          if (e / 2 < other / 2 && gap <= reach) pairs.emplace_back(gap, e, other);
        }
      }
      require(tried <= 200 * ends_.size(), "its facets lie in a heap; a file must hold the interface at one time");
    }
    return pairs;
  }

  /// Pairs free ends, the nearest first.
  void pair_ends(double reach) {
    auto pairs = near_pairs(reach);
    std::ranges::sort(pairs);
    for (const auto& [gap, a, b] : pairs) {
      // An end on the axis meets its own mirror image, unless another end is nearer than that.
      const auto mirrored = [&, gap = gap](Index e) {
        return on_axis(ends_[e]) && gap > 2 * std::abs(ends_[e][across_]) + 0.05 * unit_;
      };
      if (partner_[a] != unpaired || partner_[b] != unpaired || mirrored(a) || mirrored(b)) continue;
      partner_[a] = b;
      partner_[b] = a;
    }
  }

  void add_chain(Outline chain, bool open, ChainedFacets& result) const {
    if (chain.size() < 3) return;
    if (open && !(on_axis(chain.front()) && on_axis(chain.back()))) {
      if (bounds(chain).size().norm() > 4 * unit_ || ends_.size() < 20) result.open.push_back(std::move(chain));
      return;
    }
    if (open) {
      chain.front()[across_] = chain.back()[across_] = 0;
      for (Index i = std::ssize(chain) - 2; i > 0; --i) {
        Point image = chain[i];
        image[across_] = -image[across_];
        chain.push_back(image);
      }
      result.axis = Axis{.origin = {0, 0}, .direction = Point::Unit(1 - across_)};
    }
    result.shape.add_body(chain);
  }

  Outline ends_;
  std::vector<Index> partner_;
  double unit_;      // The median length of a facet.
  int across_ = -1;  // The coordinate that is zero on the axis, if there is an axis.
};

}  // namespace

ChainedFacets chain_facets(OutlineView ends) {
  Outline distinct = distinct_facets(ends);
  return distinct.empty() ? ChainedFacets() : FacetChainer(std::move(distinct)).chains();
}

}  // namespace shrom::geometry
