#pragma once

#include <shrom/geometry/domain.hpp>

#include <array>
#include <tuple>

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// Finds which ends of facets meet. End e belongs to facet e / 2, whose other end is e ^ 1.
class FacetLinks {
 public:
  static constexpr Index unpaired = -1;

  /// Takes the facets in a fixed order, without those of no length and the copies that parallel solvers write.
  void set_facets(OutlineView given);
  /// Pairs their ends. `edges` are those of the solver's domain, and `symmetries` its axis and mirrors.
  void link(std::span<const Line> edges, std::span<const Line> symmetries);

  /// Calls visit(e) with the end at which it enters each facet of a chain, from `start` on. Returns the last end.
  template <class Visit>
  Index follow(Index start, const Visit& visit) const {
    for (Index e = start;; e = partner_[e ^ 1]) {
      visit(e);
      if (partner_[e ^ 1] == unpaired || partner_[e ^ 1] == start) return e ^ 1;
    }
  }

  [[nodiscard]] OutlineView ends() const { return ends_; }
  [[nodiscard]] Index partner(Index end) const { return partner_[end]; }
  /// About the side of the solver's cells: the median length of a facet.
  [[nodiscard]] double cell() const { return cell_; }

 private:
  struct Pair {
    double gap;
    Index a;
    Index b;
  };

  void find_near_pairs(double reach);
  [[nodiscard]] bool is_double_of(Index facet, Index other) const;
  void drop_doubles(std::span<const Line> symmetries);
  void drop_debris(std::span<const Line> edges);
  void erase_dropped();
  void pair_ends(double reach, std::span<const Line> edges);

  Outline ends_;
  std::vector<Index> partner_;
  double cell_ = 0.0;

  std::vector<std::array<double, 4>> sorted_;
  std::vector<double> lengths_;
  std::vector<std::tuple<double, double, Index>> bins_;  // Column, row and end.
  std::vector<Pair> pairs_;
  std::vector<bool> dropped_;  // For each facet.
  std::vector<Index> new_place_;
};

}  // namespace shrom::geometry
#pragma GCC visibility pop
