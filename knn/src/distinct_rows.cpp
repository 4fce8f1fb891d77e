#include <shrom/core/parallel.hpp>
#include <shrom/knn/distinct_rows.hpp>

#include <bit>
#include <string_view>

namespace shrom::knn {

DistinctRows distinct_rows(const MatrixViewF& data, int threads) {
  const Index n = data.rows();
  const auto bytes = [&](Index i) {
    return std::string_view(reinterpret_cast<const char*>(data.row(i).data()), data.cols() * sizeof(float));
  };
  std::vector<std::size_t> hashes(n);
  core::parallel_blocks(n, 4096, threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) hashes[i] = std::hash<std::string_view>()(bytes(i));
  });

  DistinctRows rows{{}, std::vector<Index>(n, -1)};
  std::vector<Index> latest(std::bit_ceil(2 * hashes.size()), -1);  // A hash table of each row's last copy so far.
  const std::size_t mask = latest.size() - 1;
  for (Index i = 0; i < n; ++i) {
    const auto differs = [&](Index j) { return hashes[j] != hashes[i] || bytes(j) != bytes(i); };
    std::size_t slot = hashes[i] & mask;
    while (latest[slot] >= 0 && differs(latest[slot])) slot = (slot + 1) & mask;
    if (latest[slot] < 0) {
      rows.firsts.push_back(i);
    } else {
      rows.next_copy[latest[slot]] = i;
    }
    latest[slot] = i;
  }
  return rows;
}

}  // namespace shrom::knn
