#pragma once

#include "tree.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::knn {

/// Queries that lie near each other go down the tree together. A node is then tested against many of them in one
/// vector operation, and a leaf is fetched from memory once for them all.
class GroupSearch {
 public:
  static constexpr Index max_leaves = 8;

  GroupSearch(const Tree& tree, Index k);

  /// Searches for `count` queries, which are stored as leaves.
  void run(std::span<const float* const> query_leaves, Index count);

  /// After a run, the positions in the tree of k points or a few more that seem to be nearest to a query.
  /// The result is valid until the next call.
  [[nodiscard]] std::span<const std::int32_t> likeliest(Index query);
  /// After that, any other points that may lie within a distance, in the data's units.
  [[nodiscard]] std::span<const std::int32_t> rivals(Index query, double distance);

 private:
  static constexpr Index max_queries = max_leaves * core::leaf_size;
  using Active = std::array<std::uint32_t, max_leaves>;  ///< One bit a query.

  struct Found {
    std::vector<float> lows;  ///< Bounds on the distances to the power p. They differ for those measured on bytes.
    std::vector<float> highs;
    std::vector<std::int32_t> positions;
    Index count = 0;
    Index tighten_at = 0;
    float slack = 0.0F;  ///< The rounding error of a short distance from this query.
  };

  void visit(Index first, Index last, const Active& active);
  void scan(Index leaf, const Active& active);
  void scan(Index leaf, std::span<core::LeafQuery> queries, bool on_bytes);
  void set_radius(Index query, double distance);
  void tighten(Index query);

  const Tree& tree_;
  const core::Kernels& kernels_ = core::kernels();
  bool has_bytes_;
  Index k_;
  double underflow_;  ///< The distance whose power may vanish in float.
  std::span<const float* const> query_leaves_;
  core::Padded<float> queries_;  ///< The same queries, one a row.
  std::array<core::LeafQuery, max_queries> scanning_{};
  std::vector<std::int32_t> chosen_;
  std::array<Found, max_queries> found_;
  alignas(64) std::array<float, max_queries> radii_{};  ///< The roots of the limits.
  std::array<float, max_queries> limits_{};             ///< No point with a larger sum is among a query's k nearest.
  std::array<float, max_queries> byte_errors_{};
  alignas(64) std::array<std::array<float, core::leaf_size>, max_queries> sums_{};
};

}  // namespace shrom::knn
#pragma GCC visibility pop
