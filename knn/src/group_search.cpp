#include "group_search.hpp"

#include <algorithm>
#include <bit>

namespace shrom::knn {
namespace {

using core::leaf_size;

/// A value that at least k of the values do not exceed, and hardly more. Bisection by counting has no branches that
/// depend on single values, so it is several times faster than selection.
float bound_on_smallest(std::span<const float> values, Index k) {
  if (std::ssize(values) < k) return HUGE_VALF;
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
    : tree_(tree),
      has_bytes_(!tree.coordinates.byte_stages().empty() && kernels_.scan_bytes != nullptr),
      k_(k),
      underflow_(to_root(1e-30, tree.coordinates.p())),
      queries_(max_queries, tree.coordinates.size()) {}

void GroupSearch::run(std::span<const float* const> query_leaves, Index count) {
  query_leaves_ = query_leaves;
  const core::LeafScan& first_stage = tree_.coordinates.stages().front();
  const core::Block<float> queries = queries_.block();
  Active active{};
  for (Index q = 0; q < count; ++q) {
    if (q % leaf_size == 0) {
      kernels_.f32.transpose(query_leaves[q / leaf_size], leaf_size, queries.stride(), leaf_size, queries.row(q),
                             queries.stride());
    }
    const float norm = as_row(queries.span(q).first(first_stage.end)).cwiseAbs().sum() + queries(q, first_stage.tail);
    byte_errors_[q] = queries.span(q).back();
    Found& found = found_[q];
    found.count = 0;
    found.tighten_at = k_;
    found.slack = 2 * tree_.coordinates.rounding() * norm;
    limits_[q] = radii_[q] = HUGE_VALF;
    active[q / leaf_size] |= 1U << (q % leaf_size);
  }
  visit(0, tree_.leaves(), active);
}

std::span<const std::int32_t> GroupSearch::likeliest(Index query) {
  Found& found = found_[query];
  const float bound = bound_on_smallest(std::span(found.highs).first(found.count), k_);
  // Each either comes out, or moves up among those that stay.
  chosen_.resize(found.count + 1);
  Index taken = 0;
  Index kept = 0;
  for (Index i = 0; i < found.count; ++i) {
    const bool take = found.highs[i] <= bound;
    chosen_[taken] = found.positions[kept] = found.positions[i];
    found.lows[kept] = found.lows[i];
    taken += take;
    kept += !take;
  }
  found.count = kept;
  return std::span(chosen_).first(taken);
}

std::span<const std::int32_t> GroupSearch::rivals(Index query, double distance) {
  const Found& found = found_[query];
  set_radius(query, distance * tree_.coordinates.scale());
  Index taken = 0;
  for (Index i = 0; i < found.count; ++i) {
    chosen_[taken] = found.positions[i];
    taken += found.lows[i] <= limits_[query];
  }
  return std::span(chosen_).first(taken);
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
  // Bytes serve the queries whose radii dwarf the rounding, which widens those a little. They are listed from the
  // front, and the others from the back.
  const float leaf_error = has_bytes_ ? tree_.byte_errors[leaf] : HUGE_VALF;
  const core::Block<float> points = queries_.block();
  Index front = 0;
  Index back = max_queries;
  for (Index g = 0; g < max_leaves; ++g) {
    for (std::uint32_t bits = active[g]; bits != 0; bits &= bits - 1) {
      const auto q = static_cast<int>(g * leaf_size + std::countr_zero(bits));
      const float error = byte_errors_[q] + leaf_error;
      const bool on_bytes = 25 * error < radii_[q] && radii_[q] < HUGE_VALF;
      const Index place = on_bytes ? front++ : --back;
      scanning_[place] = {points.row(q), sums_[place].data(),
                          on_bytes ? (radii_[q] + error) * (radii_[q] + error) : limits_[q], q};
    }
  }
  scan(leaf, std::span(scanning_).first(front), true);
  scan(leaf, std::span(scanning_).subspan(back), false);
}

void GroupSearch::scan(Index leaf, std::span<core::LeafQuery> queries, bool on_bytes) {
  const auto stages = on_bytes ? tree_.coordinates.byte_stages() : tree_.coordinates.stages();
  for (std::size_t s = 0; s < stages.size() && !queries.empty(); ++s) {
    core::LeafScan stage = stages[s];
    stage.leaf = tree_.leaf(leaf);
    if (s + 1 < stages.size()) stage.upcoming = stage.leaf + stages[s + 1].begin * leaf_size;
    queries = queries.first(
        (on_bytes && s > 0 ? kernels_.scan_bytes : kernels_.scan_leaf)(stage, queries.data(), std::ssize(queries)));
  }
  const std::uint32_t filled = ~0U >> std::max<Index>(0, (leaf + 1) * leaf_size - tree_.points());
  for (const core::LeafQuery& query : queries) {
    Found& found = found_[query.index];
    if (std::ssize(found.lows) < found.count + leaf_size) {
      found.positions.resize(2 * (found.tighten_at + leaf_size));
      found.lows.resize(found.positions.size());
      found.highs.resize(found.positions.size());
    }
    for (std::uint32_t bits = query.within & filled; bits != 0; bits &= bits - 1) {
      const int i = std::countr_zero(bits);
      float low = query.sums[i];
      float high = low;
      if (on_bytes) {
        const float distance = std::sqrt(std::max(0.0F, low));
        const float error = byte_errors_[query.index] + tree_.byte_errors_in(leaf)[i];
        low = std::max(0.0F, distance - error) * (distance - error);
        high = (distance + error) * (distance + error);
      }
      found.lows[found.count] = low;
      found.highs[found.count] = high;
      found.positions[found.count++] = static_cast<std::int32_t>(leaf * leaf_size + i);
    }
    if (found.count >= found.tighten_at) tighten(query.index);
  }
}

void GroupSearch::set_radius(Index query, double distance) {
  const double p = tree_.coordinates.p();
  const double radius =
      (distance + underflow_) * (1.0 + 4.0 * tree_.coordinates.rounding()) + 2.0 * found_[query].slack;
  radii_[query] = static_cast<float>(radius);
  limits_[query] = static_cast<float>(to_power(radius, p));
}

void GroupSearch::tighten(Index query) {
  Found& found = found_[query];
  set_radius(query, to_root(bound_on_smallest(std::span(found.highs).first(found.count), k_), tree_.coordinates.p()));
  const float limit = limits_[query];
  Index kept = 0;
  for (Index i = 0; i < found.count; ++i) {
    const float low = found.lows[kept] = found.lows[i];
    found.highs[kept] = found.highs[i];
    found.positions[kept] = found.positions[i];
    kept += low <= limit;
  }
  found.count = kept;
  found.tighten_at = kept + kept / 2 + 1;
}

}  // namespace shrom::knn
