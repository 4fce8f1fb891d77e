#pragma once

#include <shrom/core/random.hpp>

#include <algorithm>

namespace shrom::knn {

/// Sets of the items 0, ..., count - 1, which start apart and can be joined.
class DisjointSets {
 public:
  explicit DisjointSets(Index count) : parents_(core::iota(count)) {}

  /// The lowest item in the set of `item`.
  Index first(Index item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void join(Index a, Index b) {
    a = first(a);
    b = first(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<Index> parents_;
};

}  // namespace shrom::knn
