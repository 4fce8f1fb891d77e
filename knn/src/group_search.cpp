#include "group_search.hpp"

#include <algorithm>
#include <bit>

namespace shrom::knn {
namespace {

using core::leaf_size;

/// A value that at least k of the values do not exceed, and hardly more. Bisection by counting has no branches that
/// depend on single values, so it is several times faster than selection.
float bound_on_smallest(std::span<const float> values, Index k) {
  float low = 0.0F;
  float high = Eigen::Map<const Eigen::ArrayXf>(values.data(), std::ssize(values)).maxCoeff();
  for (Index within = std::ssize(values); within > k + 1;) {
    const float middle = low + (high - low) / 2;
    if (!(low < middle && middle < high)) break;
    std::int32_t count = 0;
    for (const float value : values) count += value <= middle;
    within = count >= k ? count : within;
    high = count >= k ? middle : high;
    low = count >= k ? low : middle;
  }
  return high;
}

}  // namespace

GroupSearch::GroupSearch(const Tree& tree, Index k)
    : tree_(tree), k_(k), queries_(max_queries, tree.coordinates.size()) {}

void GroupSearch::run(std::span<const float* const> query_leaves, Index count) {
  query_leaves_ = query_leaves;
  const core::LeafScan& first_stage = tree_.coordinates.stages().front();
  Active active{};
  for (Index q = 0; q < count; ++q) {
    for (Index c = 0; c < queries_.cols(); ++c)
      queries_(q, c) = query_leaves[q / leaf_size][c * leaf_size + q % leaf_size];
    const float norm = queries_.row(q).head(first_stage.end).cwiseAbs().sum() + queries_(q, first_stage.tail);
    Found& found = found_[q];
    found.count = 0;
    found.tighten_at = k_;
    found.slack = 2 * tree_.coordinates.rounding() * norm;
    found.limit = radii_[q] = HUGE_VALF;
    active[q / leaf_size] |= 1U << (q % leaf_size);
  }
  visit(0, tree_.leaves(), active);
  for (Index q = 0; q < count; ++q) {
    if (found_[q].count > k_ + 1) tighten(q);
  }
}

void GroupSearch::visit(Index first, Index last, const Active& active) {
  if (last - first == 1) return scan(first, active);
  const Index node = Tree::middle(first, last);
  const auto& shells = tree_.shells[node];

  alignas(64) std::array<float, max_queries> sums;
  static constexpr std::array<float, leaf_size> no_radii{};
  int nearer = 0;
  for (Index g = 0; g < max_leaves; ++g) {
    if (active[g] == 0) continue;
    core::LeafQuery vantage{&tree_.vantages(node, 0), &sums[g * leaf_size], 0.0F, 0};
    kernels_.scan_leaf({query_leaves_[g], 0, tree_.vantages.cols(), 0, shells[0].p}, &vantage, 1);
    const std::uint32_t inside =
        kernels_.meet_shell({0.0F, shells[0].high, shells[0].p}, vantage.sums, no_radii.data());
    nearer += 2 * std::popcount(inside & active[g]) - std::popcount(active[g]);
  }
  // The side that holds most of the queries comes first, and shrinks their radii for the other.
  for (const bool far : {nearer < 0, nearer >= 0}) {
    Active reaching{};
    for (Index g = 0; g < max_leaves; ++g) {
      if (active[g] == 0) continue;
      reaching[g] = active[g] & kernels_.meet_shell(shells[far], &sums[g * leaf_size], &radii_[g * leaf_size]);
    }
    if (reaching != Active{}) visit(far ? node : first, far ? last : node, reaching);
  }
}

void GroupSearch::scan(Index leaf, const Active& active) {
  std::array<core::LeafQuery, max_queries> queries;
  Index count = 0;
  for (Index g = 0; g < max_leaves; ++g) {
    for (std::uint32_t bits = active[g]; bits != 0; bits &= bits - 1) {
      const auto q = static_cast<int>(g * leaf_size + std::countr_zero(bits));
      queries[count] = {&queries_(q, 0), sums_[count].data(), found_[q].limit, q};
      ++count;
    }
  }
  for (core::LeafScan stage : tree_.coordinates.stages()) {
    stage.leaf = tree_.leaf(leaf);
    count = kernels_.scan_leaf(stage, queries.data(), count);
    if (count == 0) return;
  }
  const Index size = std::min(leaf_size, tree_.points() - leaf * leaf_size);
  for (const core::LeafQuery& query : std::span(queries).first(count)) {
    Found& found = found_[query.index];
    if (std::ssize(found.sums) < found.count + leaf_size) {
      found.sums.resize(2 * (found.tighten_at + leaf_size));
      found.positions.resize(found.sums.size());
    }
    Index kept = found.count;
    for (Index i = 0; i < size; ++i) {
      found.sums[kept] = query.sums[i];
      found.positions[kept] = static_cast<std::int32_t>(leaf * leaf_size + i);
      kept += query.sums[i] <= query.limit;
    }
    found.count = kept;
    if (kept >= found.tighten_at) tighten(query.index);
  }
}

void GroupSearch::tighten(Index query) {
  Found& found = found_[query];
  const double p = tree_.coordinates.p();
  constexpr double underflow = 1e-30;
  const double kth = to_root(bound_on_smallest(std::span(found.sums).first(found.count), k_) + underflow, p);
  const double radius = kth * (1.0 + 4.0 * tree_.coordinates.rounding()) + 2.0 * found.slack;
  radii_[query] = static_cast<float>(radius);
  const float limit = found.limit = static_cast<float>(to_power(radius, p));
  Index kept = 0;
  for (Index i = 0; i < found.count; ++i) {
    const float sum = found.sums[i];
    found.sums[kept] = sum;
    found.positions[kept] = found.positions[i];
    kept += sum <= limit;
  }
  found.count = kept;
  found.tighten_at = kept + kept / 3 + 1;
}

}  // namespace shrom::knn
