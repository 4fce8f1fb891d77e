#pragma once

#include "tree.hpp"

namespace shrom::knn {

/// Queries that lie near each other go down the tree together. A node is then tested against many of them in one
/// vector operation, and a leaf is fetched from memory once for them all.
class GroupSearch {
 public:
  static constexpr Index max_leaves = 4;

  GroupSearch(const Tree& tree, Index k);

  /// Searches for `count` queries, which are stored as leaves.
  void run(std::span<const float* const> query_leaves, Index count);

  /// The positions in the tree of a query's k nearest points, and of any that rounding cannot tell from them.
  [[nodiscard]] std::span<const std::int32_t> candidates(Index query) const {
    return std::span(found_[query].positions).first(found_[query].count);
  }

 private:
  static constexpr Index max_queries = max_leaves * core::leaf_size;
  using Active = std::array<std::uint32_t, max_leaves>;  ///< One bit a query.

  struct Found {
    std::vector<float> sums;  ///< Distances to the power p.
    std::vector<std::int32_t> positions;
    Index count = 0;
    Index tighten_at = 0;
    float slack = 0.0F;  ///< The rounding error of a short distance from this query.
    float limit = 0.0F;  ///< No point with a larger sum is among the k nearest.
  };

  void visit(Index first, Index last, const Active& active);
  void scan(Index leaf, const Active& active);
  void tighten(Index query);

  const Tree& tree_;
  const core::Kernels& kernels_ = core::kernels();
  Index k_;
  std::span<const float* const> query_leaves_;
  MatrixF queries_;  ///< The same queries, one a row.
  std::array<Found, max_queries> found_;
  alignas(64) std::array<float, max_queries> radii_{};  ///< The roots of the limits.
  alignas(64) std::array<std::array<float, core::leaf_size>, max_queries> sums_{};
};

}  // namespace shrom::knn
