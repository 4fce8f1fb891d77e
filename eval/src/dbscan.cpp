#include <shrom/core/kernels.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/eval/dbscan.hpp>
#include <shrom/eval/partitions.hpp>
#include <shrom/knn/disjoint_sets.hpp>
#include <shrom/knn/vp_tree.hpp>

namespace shrom::eval {
namespace {

/// Boxes about ever smaller halves of the rows, in at most 8 coordinates that never overstate a distance.
/// Node 1 holds all rows, and node i has the children 2 i and 2 i + 1.
struct BoxTree {
  BoxTree(const MatrixViewF& data, int threads) : order(core::iota(data.rows())) {
    const bool projected = data.cols() > 8;
    guide = projected ? core::project(core::fit_pca(data, 8, threads), data, threads) : MatrixF(data);
    while (first_leaf * 8 < data.rows()) first_leaf *= 2;
    ranges.resize(2 * first_leaf);
    low.setConstant(2 * first_leaf, guide.cols(), HUGE_VALF);
    high = -low;
    ranges[1] = order;
    for (Index node = 1; node < 2 * first_leaf; ++node) {
      const std::span<Index> rows = ranges[node];
      for (const Index row : rows) {
        low.row(node) = low.row(node).cwiseMin(guide.row(row));
        high.row(node) = high.row(node).cwiseMax(guide.row(row));
      }
      if (node >= first_leaf) continue;
      Index axis = 0;
      (high.row(node) - low.row(node)).maxCoeff(&axis);
      std::nth_element(rows.begin(), rows.begin() + std::ssize(rows) / 2, rows.end(),
                       [&](Index a, Index b) { return guide(a, axis) < guide(b, axis); });
      ranges[2 * node] = rows.first(rows.size() / 2);
      ranges[2 * node + 1] = rows.subspan(rows.size() / 2);
    }
    rounding = projected ? 1e-4 * (high.row(1) - low.row(1)).norm() : 0.0;
  }

  [[nodiscard]] bool apart(Index a, Index b, double eps) const {
    const float gap = (low.row(a) - high.row(b)).cwiseMax(low.row(b) - high.row(a)).cwiseMax(0.0F).norm();
    return gap > eps * 1.0001 + rounding;
  }

  std::vector<Index> order;
  MatrixF guide;
  Index first_leaf = 1;
  std::vector<std::span<Index>> ranges;
  MatrixF low;
  MatrixF high;
  double rounding;
};

/// One run. Pairs of boxes are passed over if they are out of reach, or if all their cores are joined already, so a
/// large eps costs no more than a small one.
class CoreLinker {
 public:
  CoreLinker(const MatrixViewF& data, const BoxTree& tree, const knn::Neighbours& near, double eps, Index min_samples)
      : data_(data),
        tree_(tree),
        near_(near),
        eps_(eps),
        min_samples_(min_samples),
        sets_(data.rows()),
        is_core_(data.rows()),
        leaders_(tree.ranges.size(), several) {}

  DbscanRun run() {
    const Index n = data_.rows();
    for (Index i = 0; i < n && min_samples_ <= n; ++i) is_core_[i] = in_reach(i, near_.indices(i, min_samples_ - 1));
    link_within(1);
    DbscanRun result{eps_, min_samples_, std::vector<Index>(n, noise), 0, 0.0};
    std::vector<Index>& labels = result.labels;
    for (Index i = 0; i < n; ++i) {
      if (is_core_[i]) labels[i] = sets_.first(i) == i ? result.clusters++ : labels[sets_.first(i)];
    }
    for (Index i = 0; i < n; ++i) {
      if (is_core_[i]) continue;
      // It has fewer than min_samples rows in reach, so all of them are among its known neighbours.
      for (const Index j : row_span(near_.indices, i)) {
        if (!in_reach(i, j)) break;
        if (is_core_[j] && (labels[i] == noise || labels[j] < labels[i])) labels[i] = labels[j];
      }
    }
    result.noise_share = static_cast<double>(std::count(labels.begin(), labels.end(), noise)) / static_cast<double>(n);
    return result;
  }

 private:
  static constexpr Index none = -1;
  static constexpr Index several = -2;

  [[nodiscard]] bool in_reach(Index i, Index j) const {
    return kernels_.power_distance(data_.row(i).data(), data_.row(j).data(), data_.cols(), 2) <= eps_ * eps_;
  }

  /// The leader of the union of two groups of cores.
  Index common(Index a, Index b) {
    if (a == none || b == none) return a == none ? b : a;
    return a != several && b != several && sets_.first(a) == sets_.first(b) ? a : several;
  }

  void update_leader(Index node) {
    if (leaders_[node] != several) return;
    Index leader = none;
    if (node < tree_.first_leaf) {
      leader = common(leaders_[2 * node], leaders_[2 * node + 1]);
    } else {
      for (const Index row : tree_.ranges[node]) leader = common(leader, is_core_[row] ? row : none);
    }
    leaders_[node] = leader;
  }

  void link_within(Index node) {
    if (node < tree_.first_leaf) {
      link_within(2 * node);
      link_within(2 * node + 1);
      link(2 * node, 2 * node + 1);
    } else {
      link(node, node);
    }
    update_leader(node);
  }

  /// For two nodes of the same depth.
  void link(Index a, Index b) {
    if (leaders_[a] == none || leaders_[b] == none || common(leaders_[a], leaders_[b]) != several) return;
    if (tree_.apart(a, b, eps_)) return;
    if (a < tree_.first_leaf) {
      for (const Index pair : {0, 1, 2, 3}) link(2 * a + pair / 2, 2 * b + pair % 2);
    } else {
      for (const Index i : tree_.ranges[a]) {
        for (const Index j : tree_.ranges[b]) {
          if (is_core_[i] && is_core_[j] && sets_.first(i) != sets_.first(j) && in_reach(i, j)) sets_.join(i, j);
        }
      }
    }
    update_leader(a);
    update_leader(b);
  }

  const core::Kernels& kernels_ = core::kernels();
  const MatrixViewF& data_;
  const BoxTree& tree_;
  const knn::Neighbours& near_;
  double eps_;
  Index min_samples_;
  knn::DisjointSets sets_;
  std::vector<char> is_core_;
  std::vector<Index> leaders_;  ///< For each node, a core that all its cores are joined to; or none, or several.
};

std::vector<double> usual_radii(const MatrixViewF& data, const MatrixF& distances, Index min_samples) {
  const auto column = distances.col(std::min(min_samples, distances.cols()) - 1);
  const RowF mean = data.colwise().mean();
  const double spread = std::max(1e-30, (data.rowwise() - mean).norm() / std::sqrt(static_cast<double>(data.rows())));
  const double least = std::max(core::median({column.begin(), column.end()}), 1e-4 * spread);
  const double most = std::max(spread / 5, 4 * least);
  std::vector<double> radii(8);
  for (int i = 0; i < 8; ++i) radii[i] = least * std::pow(most / least, i / 7.0);
  return radii;
}

Index steadiest_run(const std::vector<DbscanRun>& runs) {
  if (runs.size() == 1) return 0;
  const Index n = std::ssize(runs[0].labels);
  const std::vector<Index> sample = core::Random(0, "steadiest run").sample(n, 5000);
  std::vector<std::vector<Index>> labels(runs.size());
  std::vector<double> scores(runs.size());
  for (std::size_t a = 0; a < runs.size(); ++a) {
    if (runs[a].clusters < 2) continue;
    for (const Index i : sample) labels[a].push_back(runs[a].labels[i]);
    scores[a] = 1.0;
    for (std::size_t b = 0; b < a; ++b) {
      const double agreement = labels[b].empty() ? 0.0 : adjusted_rand_index(labels[a], labels[b]);
      scores[a] += agreement;
      scores[b] += agreement;
    }
  }
  for (std::size_t a = 0; a < runs.size(); ++a) scores[a] = (scores[a] + 1e-3) * (1.0 - runs[a].noise_share);
  return std::max_element(scores.begin(), scores.end()) - scores.begin();
}

}  // namespace

DbscanRun dbscan(const MatrixViewF& data, double eps, Index min_samples, int threads) {
  return std::move(sweep_dbscan(data, {eps}, {min_samples}, threads).runs.front());
}

DbscanSweep sweep_dbscan(const MatrixViewF& data, std::vector<double> eps, std::vector<Index> min_samples,
                         int threads) {
  if (min_samples.empty()) min_samples = {5, 10, 20};
  for (const double radius : eps) require(radius > 0.0, "DBSCAN's eps must be positive, got ", radius);
  const auto [fewest, most] = std::ranges::minmax(min_samples);
  require(fewest >= 1, "DBSCAN's min_samples must be at least 1, got ", fewest);
  const knn::Neighbours near = knn::nearest_neighbours(data, most, {}, {.threads = threads});
  if (eps.empty()) eps = usual_radii(data, near.distances, min_samples[min_samples.size() / 2]);
  const BoxTree tree(data, threads);
  std::vector<DbscanRun> runs(eps.size() * min_samples.size());
  core::parallel_for(std::ssize(runs), threads, [&](Index i) {
    runs[i] = CoreLinker(data, tree, near, eps[i % eps.size()], min_samples[i / eps.size()]).run();
  });
  const Index steadiest = steadiest_run(runs);
  return {std::move(runs), steadiest};
}

}  // namespace shrom::eval
