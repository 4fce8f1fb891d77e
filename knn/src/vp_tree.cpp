#include <shrom/core/memory.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/core/sphere.hpp>
#include <shrom/knn/vp_tree.hpp>

#include "group_search.hpp"

#include <numeric>

namespace shrom::knn {
namespace {

bool is_angle(const Distance& distance) {
  return distance.metric == Metric::cosine || distance.metric == Metric::geodesic;
}

double exponent(const Distance& distance) {
  if (distance.metric != Metric::minkowski) return 2;
  require(distance.p >= 1 && distance.p <= 8, "Minkowski's p must be from 1 to 8, got ", distance.p);
  return distance.p;
}

/// The rows to search among. An angle is no metric as a cosine, but it grows with the chord between unit rows, so
/// those are made in `unit_rows`.
MatrixViewF searchable(const MatrixViewF& data, const Distance& distance, int threads, MatrixF& unit_rows) {
  require(data.cols() > 0, "a neighbour search needs at least one column");
  require(data.rows() <= INT32_MAX, "a neighbour search takes at most ", INT32_MAX, " rows, got ", data.rows());
  if (is_angle(distance)) unit_rows.resize(data.rows(), data.cols());
  const RowF origin = RowF::Zero(data.cols());
  core::parallel_blocks(data.rows(), 4096, threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const double norm = std::sqrt(core::kernels().power_distance(data.row(i).data(), origin.data(), data.cols(), 2));
      require(std::isfinite(norm), "row ", i, " holds a value that is not finite");
      if (!is_angle(distance)) continue;
      require(norm > 0.0, "row ", i, " is zero, so it makes no angle with the others");
      unit_rows.row(i) = (data.row(i).cast<double>() / norm).cast<float>();
    }
  });
  return is_angle(distance) ? MatrixViewF(unit_rows) : data;
}

/// Turns each query's candidates into its neighbours, by their distances in double.
class Ranking {
 public:
  Ranking(const Tree& tree, const Distance& distance, Index k) : tree_(tree), metric_(distance.metric), k_(k) {}

  /// Ranks the candidates of query q of a finished search. Returns false if its distances overflowed.
  bool rank(const float* query, GroupSearch& search, Index q) {
    unsorted_.clear();
    largest_ = 0.0;
    measure(query, search.likeliest(q));
    measure(query, search.rivals(q, to_root(largest_, tree_.coordinates.p())));
    sort();
    return std::ssize(sorted_) >= k_;
  }

  /// Fills a row of the result. If the query is that row of the data, it comes first.
  void write(Neighbours& result, Index row, bool self) const {
    Index column = 0;
    const auto append = [&](const Ranked& neighbour) {
      result.indices(row, column) = static_cast<std::int32_t>(neighbour.row);
      result.distances(row, column++) = static_cast<float>(reported(neighbour.sum));
    };
    if (self) append({0.0, row});
    for (auto next = sorted_.begin(); column < k_; ++next) {
      if (!self || next->row != row) append(*next);
    }
  }

 private:
  struct Ranked {
    double sum;
    Index row;

    bool operator<(const Ranked& other) const { return sum < other.sum || (sum == other.sum && row < other.row); }
  };

  void measure(const float* query, std::span<const std::int32_t> positions) {
    const auto power_distance = core::kernels().power_distance;
    // The rows lie anywhere in the data. Asking for all of them first lets the misses overlap.
    rows_.clear();
    for (const std::int32_t position : positions) {
      rows_.push_back(tree_.rows[position]);
      __builtin_prefetch(tree_.data.row(rows_.back()).data());
      __builtin_prefetch(&tree_.next_copy[rows_.back()]);
    }
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      core::prefetch(row_span(tree_.data, rows_[std::min(i + 2, rows_.size() - 1)]));
      const double sum =
          power_distance(query, tree_.data.row(rows_[i]).data(), tree_.data.cols(), tree_.coordinates.p());
      largest_ = std::max(largest_, sum);
      for (Index row = rows_[i], copies = 0; row >= 0 && copies < k_; ++copies, row = tree_.next_copy[row])
        unsorted_.push_back({sum, row});
    }
  }

  /// Spreads the sums over buckets, which leaves next to nothing for a comparison sort to do.
  void sort() {
    const double largest = std::max(largest_, std::numeric_limits<double>::min());
    const Index buckets = 4 * std::ssize(unsorted_);
    const auto bucket = [&](const Ranked& item) { return static_cast<Index>(item.sum / largest * buckets); };
    starts_.assign(buckets + 2, 0);
    std::int32_t fullest = 0;
    for (const Ranked& item : unsorted_) fullest = std::max(fullest, ++starts_[bucket(item) + 1]);
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sorted_.resize(unsorted_.size());
    for (const Ranked& item : unsorted_) sorted_[starts_[bucket(item)]++] = item;
    if (fullest > 32) return std::sort(sorted_.begin(), sorted_.end());
    for (std::size_t i = 1; i < sorted_.size(); ++i) {
      for (std::size_t j = i; j > 0 && sorted_[j] < sorted_[j - 1]; --j) std::swap(sorted_[j], sorted_[j - 1]);
    }
  }

  [[nodiscard]] double reported(double sum) const {
    if (metric_ == Metric::cosine) return sum / 2;
    if (metric_ == Metric::geodesic) return core::angle_of_chord(std::sqrt(sum));
    return to_root(sum, tree_.coordinates.p());
  }

  const Tree& tree_;
  Metric metric_;
  Index k_;
  double largest_ = 0.0;
  std::vector<Index> rows_;
  std::vector<Ranked> unsorted_;
  std::vector<Ranked> sorted_;
  std::vector<std::int32_t> starts_;
};

/// Searches for the listed rows of `queries`, in groups of successive ones. With `self`, they are the tree's own points
/// in its own order.
Neighbours search_in_order(const Tree& tree, const Distance& distance, const MatrixViewF& queries,
                           std::span<const Index> order, bool self, Index k, const Execution& execution) {
  using core::leaf_size;
  require(k >= 1, "the number of neighbours must be at least 1, got ", k);
  k = std::min(k, tree.data.rows());
  Neighbours result{MatrixOf<std::int32_t>(queries.rows(), k), MatrixF(queries.rows(), k)};
  // Short rows are cheap to fetch, and a small group finds its own surroundings sooner.
  const Index group = leaf_size * (queries.cols() <= 8 ? 1 : GroupSearch::max_leaves);
  const Index leaf_values = tree.coordinates.leaf_values();
  core::parallel_blocks(std::ssize(order), 256, execution, "neighbours", [&](Index begin, Index end) {
    GroupSearch search(tree, k);
    Ranking ranking(tree, distance, k);
    core::LineVector<float> storage(self ? 0 : (std::min(group, end - begin) / leaf_size + 1) * leaf_values);
    for (Index first = begin; first < end; first += group) {
      const auto rows = order.subspan(first, std::min(group, end - first));
      std::array<const float*, GroupSearch::max_leaves> leaves{};
      for (Index g = 0; g * leaf_size < std::ssize(rows); ++g) {
        if (!self) tree.coordinates.fill_leaf(queries, rows.subspan(g * leaf_size), &storage[g * leaf_values]);
        leaves[g] = self ? tree.leaf(first / leaf_size + g) : &storage[g * leaf_values];
      }
      search.run(leaves, std::ssize(rows));
      for (Index q = 0; q < std::ssize(rows); ++q) {
        require(ranking.rank(queries.row(rows[q]).data(), search, q), "row ", rows[q],
                " is too far from the others to be compared with them");
        for (Index row = rows[q]; row >= 0; row = self ? tree.next_copy[row] : -1) ranking.write(result, row, self);
      }
    }
  });
  return result;
}

Tree build_tree(const MatrixViewF& data, const Distance& distance, int threads, MatrixF& unit_rows) {
  require(data.rows() > 0, "a neighbour search needs at least one row");
  return {searchable(data, distance, threads, unit_rows), exponent(distance), threads};
}

}  // namespace

Neighbours nearest_neighbours(const MatrixViewF& data, Index k, const Distance& distance, const Execution& execution) {
  MatrixF unit_rows;
  const Tree tree = build_tree(data, distance, execution.threads, unit_rows);
  return search_in_order(tree, distance, tree.data, tree.rows, true, k, execution);
}

struct VpTree::State {
  State(MatrixF rows, const Distance& distance, int threads)
      : data(std::move(rows)), distance(distance), tree(build_tree(data, distance, threads, data)) {}

  MatrixF data;
  Distance distance;
  Tree tree;
};

VpTree::VpTree(MatrixF data, const Distance& distance, int threads)
    : state_(std::make_shared<State>(std::move(data), distance, threads)) {}

Neighbours VpTree::search(const MatrixViewF& queries, Index k, const Execution& execution) const {
  const Tree& tree = state_->tree;
  require(queries.cols() == tree.data.cols(), "the queries have ", queries.cols(), " columns, and the data ",
          tree.data.cols());
  MatrixF unit_rows;
  const MatrixViewF rows = searchable(queries, state_->distance, execution.threads, unit_rows);
  std::vector<Index> order = core::iota(rows.rows());
  if (rows.rows() > core::leaf_size) {
    const MatrixF heads = tree.coordinates.heads(rows, order, execution.threads);
    std::vector<Index> leaves(order.size());
    core::parallel_blocks(rows.rows(), 1024, execution.threads, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) leaves[i] = tree.leaf_of(&heads(i, 0));
    });
    std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return leaves[a] < leaves[b]; });
  }
  return search_in_order(tree, state_->distance, rows, order, false, k, execution);
}

}  // namespace shrom::knn
