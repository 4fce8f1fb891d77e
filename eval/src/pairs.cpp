#include "pairs.hpp"

#include <shrom/core/padded.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>

namespace shrom::eval {

void for_all_distances(const MatrixViewF& data, int threads, const std::function<void(Index, std::span<float>)>& use) {
  using core::leaf_size;
  const Index n = data.rows();
  const Index width = data.cols();
  const Index leaves = (n + leaf_size - 1) / leaf_size;
  core::LineVector<float> columns(leaves * width * leaf_size);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < width; ++j) columns[(i / leaf_size * width + j) * leaf_size + i % leaf_size] = data(i, j);
  }
  constexpr Index tile = 16;
  core::parallel_blocks(n, 8 * tile, threads, [&](Index begin, Index end) {
    core::Padded<float> squared(tile, leaves * leaf_size);
    std::array<core::LeafQuery, tile> queries{};
    for (Index first = begin; first < end; first += tile) {
      const Index count = std::min(tile, end - first);
      for (Index leaf = 0; leaf < leaves; ++leaf) {
        for (Index q = 0; q < count; ++q) {
          queries[q] = {data.row(first + q).data(), &squared.block()(q, leaf * leaf_size), 0.0F, 0};
        }
        core::kernels().scan_leaf({&columns[leaf * width * leaf_size], 0, width, 0, 2}, queries.data(), count);
      }
      for (Index q = 0; q < count; ++q) use(first + q, squared.block().span(q).first(n));
    }
  });
}

std::vector<double> pair_distances(const MatrixViewF& data, Index max_pairs, std::uint64_t seed, int threads) {
  const Index n = data.rows();
  const Index all = n * (n - 1) / 2;
  std::vector<double> distances(std::min(all, max_pairs));
  core::parallel_blocks(std::ssize(distances), 4096, threads, [&](Index begin, Index end) {
    core::Random random(seed, "pairs", begin);
    for (Index pair = begin; pair < end; ++pair) {
      // Pairing each row with the one 1, 2, ... places on, round the end, lists every pair once.
      const Index number = all > max_pairs ? random.below(all) : pair;
      const Index i = number % n;
      const Index j = (i + 1 + number / n) % n;
      distances[pair] =
          std::sqrt(core::kernels().power_distance(data.row(i).data(), data.row(j).data(), data.cols(), 2));
    }
  });
  return distances;
}

}  // namespace shrom::eval
