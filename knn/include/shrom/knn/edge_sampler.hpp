#pragma once

#include <shrom/core/random.hpp>
#include <shrom/knn/fuzzy_graph.hpp>

#include <utility>

namespace shrom::knn {

/// Draws edges in proportion to their weights, in constant time, from an alias table.
class EdgeSampler {
 public:
  /// Throws InputError if no edge has weight.
  explicit EdgeSampler(std::span<const Edge> edges);

  /// The ends of one edge, in either order equally often.
  [[nodiscard]] std::pair<Index, Index> draw(core::Random& random) const {
    const Slot& slot = slots_[random.below(std::ssize(slots_))];
    const std::uint64_t bits = random.bits();
    // Indexing and not branching lets the cache misses of successive draws overlap.
    const std::int32_t* ends = slot.ends[static_cast<float>(bits >> 40) * 0x1p-24F >= slot.share];
    return {ends[bits & 1], ends[~bits & 1]};
  }

 private:
  struct Slot {
    std::int32_t ends[2][2];  ///< The slot's own edge, and its alias.
    float share;              ///< The part of the slot that its own edge fills.
  };
  std::vector<Slot> slots_;
};

}  // namespace shrom::knn
