#include <shrom/core/random.hpp>
#include <shrom/core/sphere.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/eval/partitions.hpp>
#include <shrom/knn/components.hpp>

#include "pairs.hpp"

#include <numeric>
#include <unordered_map>

namespace shrom::eval {
namespace {

template <class Label>
std::vector<Index> renumbered(std::span<const Label> labels) {
  std::unordered_map<Label, Index> numbers;
  std::vector<Index> result;
  result.reserve(labels.size());
  for (const Label& label : labels) result.push_back(numbers.try_emplace(label, std::ssize(numbers)).first->second);
  return result;
}

double pairs_within(std::span<const Index> labels) {
  double pairs = 0.0;
  for (const Index size : knn::label_counts(labels)) pairs += static_cast<double>(size * (size - 1)) / 2;
  return pairs;
}

/// One label from 0 for each combination of two labels from 0.
std::vector<Index> combined(std::span<const Index> a, std::span<const Index> b) {
  require(a.size() == b.size(), "cannot compare ", a.size(), " labels with ", b.size());
  std::vector<Index> both(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) both[i] = a[i] << 32 | b[i];
  return renumbered<Index>(both);
}

/// The silhouettes of several partitions of the same rows, from one pass over the distances.
std::vector<double> silhouettes(const MatrixViewF& data, const std::vector<std::vector<Index>>& partitions, Space space,
                                int threads) {
  // In this order each cluster is a few runs of rows, whose distances add up as vectors.
  std::vector<Index> order = core::iota(data.rows());
  std::vector<std::vector<Index>> sizes;
  for (const std::vector<Index>& labels : partitions) {
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return labels[a] < labels[b]; });
    sizes.push_back(knn::label_counts(labels));
  }
  std::vector<Index> ends;
  for (Index i = 1; i <= data.rows(); ++i) {
    const auto changes = [&](const std::vector<Index>& labels) { return labels[order[i]] != labels[order[i - 1]]; };
    if (i == data.rows() || std::any_of(partitions.begin(), partitions.end(), changes)) ends.push_back(i);
  }

  Matrix scores = Matrix::Zero(std::ssize(partitions), data.rows());
  for_all_distances(select_rows(data, order), threads, [&](Index i, std::span<float> distances) {
    as_row(distances) = as_row(distances).cwiseSqrt();
    if (space == Space::sphere) {
      for (float& distance : distances) distance = static_cast<float>(core::angle_of_chord(distance));
    }
    std::vector<double> runs;
    for (Index begin = 0; const Index end : ends) {
      runs.push_back(as_row(distances).segment(begin, end - begin).sum());
      begin = end;
    }
    for (Index p = 0; p < scores.rows(); ++p) {
      std::vector<double> sums(sizes[p].size());
      for (std::size_t run = 0; run < runs.size(); ++run) sums[partitions[p][order[ends[run] - 1]]] += runs[run];
      const Index own = partitions[p][order[i]];
      const double inside = sums[own] / static_cast<double>(sizes[p][own] - 1);
      double outside = HUGE_VAL;
      for (Index c = 0; c < std::ssize(sums); ++c) {
        if (c != own) outside = std::min(outside, sums[c] / static_cast<double>(sizes[p][c]));
      }
      if (sizes[p][own] > 1 && inside != outside) scores(p, i) = (outside - inside) / std::max(inside, outside);
    }
  });
  std::vector<double> means(partitions.size());
  for (Index p = 0; p < scores.rows(); ++p) means[p] = sizes[p].size() < 2 ? NAN : core::mean(row_span(scores, p));
  return means;
}

}  // namespace

std::vector<Index> number_labels(std::span<const std::string> names) { return renumbered(names); }

double adjusted_rand_index(std::span<const Index> a, std::span<const Index> b) {
  const std::vector<Index> first = renumbered(a);
  const std::vector<Index> second = renumbered(b);
  const double in_both = pairs_within(combined(first, second));
  const double in_a = pairs_within(first);
  const double in_b = pairs_within(second);
  if (in_both == in_a && in_both == in_b) return 1.0;
  const double by_chance = in_a * in_b / (static_cast<double>(a.size() * (a.size() - 1)) / 2);
  return (in_both - by_chance) / ((in_a + in_b) / 2 - by_chance);
}

double silhouette(const MatrixViewF& data, std::span<const Index> labels, Space space, int threads) {
  require(data.rows() == std::ssize(labels), "there are ", labels.size(), " labels for ", data.rows(), " rows");
  return silhouettes(data, {renumbered(labels)}, space, threads).front();
}

ChoiceOfK choose_k(const MatrixViewF& data, Space space, const KMeansOptions& options, int threads) {
  const MatrixF sample = select_rows(data, core::Random(options.seed, "choice of k").sample(data.rows(), 3000));
  std::vector<std::vector<Index>> partitions;
  KMeansOptions trial = options;
  for (trial.k = 2; trial.k <= std::min(options.k, sample.rows() - 1); ++trial.k) {
    Clustering clustering = kmeans(sample, space, trial, threads);
    if (clustering.centres.rows() < trial.k) break;
    partitions.push_back(std::move(clustering.labels));
  }
  if (partitions.empty()) return {1, {}};
  const std::vector<double> scores = silhouettes(sample, partitions, space, threads);
  return {2 + (std::max_element(scores.begin(), scores.end()) - scores.begin()), scores};
}

Connectivity connectivity(const MatrixViewF& codes, std::span<const Index> classes, Index k, int threads) {
  const Index n = codes.rows();
  const knn::Neighbours near = knn::nearest_neighbours(codes, k + 1, {}, {.threads = threads});
  std::vector<knn::Edge> edges;
  for (std::int32_t i = 0; i < n; ++i) {
    for (const std::int32_t j : row_span(near.indices, i).subspan(1)) edges.push_back({i, j, 1.0F});
  }
  const std::vector<Index> components = knn::connected_components(n, edges);
  const std::vector<Index> sizes = knn::label_counts(components);
  const std::vector<Index> cells = combined(components, classes);
  const std::vector<Index> cell_sizes = knn::label_counts(cells);
  std::vector<Index> commonest(sizes.size());
  for (Index i = 0; i < n; ++i) commonest[components[i]] = std::max(commonest[components[i]], cell_sizes[cells[i]]);
  const auto share = [n](Index count) { return static_cast<double>(count) / static_cast<double>(n); };
  return {
      .components = std::ssize(sizes),
      .largest = share(*std::max_element(sizes.begin(), sizes.end())),
      .mixed = std::inner_product(sizes.begin(), sizes.end(), commonest.begin(), Index{0}, std::plus(), std::greater()),
      .purity = share(std::accumulate(commonest.begin(), commonest.end(), Index{0})),
      .mean_distance = near.distances.cast<double>().sum() / static_cast<double>(edges.size())};
}

double evenness(std::span<const Index> counts) {
  if (counts.size() < 2) return 0.0;
  const auto total = static_cast<double>(std::accumulate(counts.begin(), counts.end(), Index{0}));
  double entropy = 0.0;
  for (const Index count : counts) {
    if (count > 0) entropy -= count / total * std::log(count / total);
  }
  return entropy / std::log(static_cast<double>(counts.size()));
}

double entropy_efficiency(std::vector<double> values, Index bins) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::vector<Index> counts = knn::label_counts(renumbered<double>(values));
  if (std::ssize(counts) > bins) {
    const auto [low, high] = std::ranges::minmax(values);
    counts.assign(bins, 0);
    for (const double value : values)
      ++counts[std::min(bins - 1, static_cast<Index>((value - low) / (high - low) * bins))];
  }
  return evenness(counts);
}

}  // namespace shrom::eval
