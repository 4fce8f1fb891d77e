#include <shrom/core/parallel.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/eval/embedding.hpp>
#include <shrom/knn/vp_tree.hpp>

#include "pairs.hpp"

#include <numeric>
#include <utility>

namespace shrom::eval {
namespace {

void require_same_items(Index a, Index b) { require(a == b, "cannot compare ", a, " items with ", b); }

/// The values with their positions, ascending. Spreading them over buckets first leaves only short runs to sort.
std::vector<std::pair<double, Index>> in_order(std::span<const double> values) {
  const Index n = std::ssize(values);
  const double low = as_row(values).minCoeff();
  const double range = as_row(values).maxCoeff() - low;
  const auto bucket = [&](Index i) {
    return std::isnormal(range) ? static_cast<Index>((values[i] - low) / range * (n - 1)) : 0;
  };
  std::vector<Index> starts(n + 1);
  for (Index i = 0; i < n; ++i) ++starts[bucket(i)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::pair<double, Index>> order(n);
  for (Index i = 0; i < n; ++i) order[--starts[bucket(i)]] = {values[i], i};
  for (Index b = 0; b < n; ++b) {
    if (starts[b + 1] - starts[b] > 1) std::sort(order.begin() + starts[b], order.begin() + starts[b + 1]);
  }
  return order;
}

}  // namespace

Row centred_ranks(std::span<const double> values) {
  const Index n = std::ssize(values);
  const std::vector<std::pair<double, Index>> order = in_order(values);
  Row ranks(n);
  for (Index first = 0, last = 1; first < n; first = last++) {
    while (last < n && order[last].first == order[first].first) ++last;
    for (Index i = first; i < last; ++i) ranks[order[i].second] = static_cast<double>(first + last - n) / 2;
  }
  return ranks;
}

double knn_overlap(const MatrixViewF& a, const MatrixViewF& b, Index k, int threads) {
  require_same_items(a.rows(), b.rows());
  k = std::min(k, a.rows() - 1);
  if (k < 1) return NAN;
  const auto in_a = knn::nearest_neighbours(a, k + 1, {}, {.threads = threads}).indices;
  const auto in_b = knn::nearest_neighbours(b, k + 1, {}, {.threads = threads}).indices;
  std::vector<Index> marked_by(a.rows(), -1);
  Index shared = 0;
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 1; j <= k; ++j) marked_by[in_a(i, j)] = i;
    for (Index j = 1; j <= k; ++j) shared += marked_by[in_b(i, j)] == i;
  }
  return static_cast<double>(shared) / static_cast<double>(a.rows() * k);
}

double trustworthiness(const MatrixViewF& data, const MatrixViewF& codes, Index k, int threads) {
  require_same_items(data.rows(), codes.rows());
  const Index n = data.rows();
  k = std::min(k, (n - 1) / 2);
  if (k < 1) return NAN;
  const auto near = knn::nearest_neighbours(codes, k + 1, {}, {.threads = threads}).indices;
  std::vector<Index> penalties(n);
  for_all_distances(data, threads, [&](Index i, std::span<float> squared) {
    squared[i] = HUGE_VALF;
    std::vector<float> targets(k);
    for (Index j = 0; j < k; ++j) targets[j] = squared[near(i, j + 1)];
    std::sort(targets.rbegin(), targets.rend());
    // From the farthest target in, so that the items to count among grow fewer.
    Index kept = n;
    Index nearer = 0;
    for (const float target : targets) {
      if (2 * nearer < kept) {
        const std::span<const float> before = squared.first(std::exchange(kept, 0));
        for (const float distance : before) {
          squared[kept] = distance;
          kept += distance < target;
        }
      }
      std::int32_t count = 0;
      for (const float distance : squared.first(kept)) count += distance < target;
      nearer = count;
      if (nearer < k) break;
      penalties[i] += nearer + 1 - k;
    }
  });
  const auto penalty = static_cast<double>(std::accumulate(penalties.begin(), penalties.end(), Index{0}));
  return 1.0 - 2.0 * penalty / (static_cast<double>(n * k) * static_cast<double>(2 * n - 3 * k - 1));
}

double spearman(std::span<const double> x, std::span<const double> y) {
  require_same_items(std::ssize(x), std::ssize(y));
  if (x.empty() || !as_row(x).allFinite() || !as_row(y).allFinite()) return NAN;
  const Row a = centred_ranks(x);
  const Row b = centred_ranks(y);
  return a.dot(b) / (a.norm() * b.norm());
}

double distance_correlation(const MatrixViewF& a, const MatrixViewF& b, Index max_pairs, std::uint64_t seed,
                            int threads) {
  require_same_items(a.rows(), b.rows());
  return spearman(pair_distances(a, max_pairs, seed, threads), pair_distances(b, max_pairs, seed, threads));
}

Stretch stretch(const MatrixViewF& tangents) {
  const Matrix wide = tangents.cast<double>();
  const double trace = wide.squaredNorm();
  const double n_eff = trace * trace / wide.lazyProduct(wide.transpose()).squaredNorm();
  // |G - c I|^2 = |G|^2 - d c^2.
  return {n_eff, std::sqrt(std::max(static_cast<double>(wide.rows()) / n_eff - 1.0, 0.0))};
}

double anisotropy(const MatrixViewF& codes) {
  const Row variances = core::fit_pca(codes, 0, 1).variances;
  return variances[0] / variances[variances.size() - 1];
}

}  // namespace shrom::eval
