#pragma once

// Scores of a partition, given as one label an item. Any integers will do as labels unless a function says otherwise.

#include <shrom/eval/kmeans.hpp>

#include <string>

namespace shrom::eval {

/// Numbers the names from 0, in order of first appearance.
[[nodiscard]] std::vector<Index> number_labels(std::span<const std::string> names);

/// The agreement of two partitions on pairs of items: 1 if they are the same, and 0 by chance.
[[nodiscard]] double adjusted_rand_index(std::span<const Index> a, std::span<const Index> b);

/// The mean of (b - a) / max(a, b), where a is an item's mean distance to the rest of its cluster and b that to the
/// nearest other cluster. An item alone in its cluster scores 0, and a single cluster NaN. Takes time n^2.
[[nodiscard]] double silhouette(const MatrixViewF& data, std::span<const Index> labels, Space space = Space::flat,
                                int threads = 0);

struct ChoiceOfK {
  Index k;
  std::vector<double> silhouettes;  ///< For k = 2, 3, ...
};

/// The k from 2 to `options.k` whose k-means has the best silhouette, on a sample of at most 3,000 rows; 1 if the rows
/// cannot be split.
[[nodiscard]] ChoiceOfK choose_k(const MatrixViewF& data, Space space, const KMeansOptions& options, int threads = 0);

/// The pieces of the graph that joins each code to its nearest.
struct Connectivity {
  Index components;
  double largest;        ///< The share of the items in the largest component.
  Index mixed;           ///< Components that hold more than one class.
  double purity;         ///< The share of the items that belong to the commonest class of their component.
  double mean_distance;  ///< To a neighbour.
};

/// k does not count the item itself. Classes are numbered from 0.
[[nodiscard]] Connectivity connectivity(const MatrixViewF& codes, std::span<const Index> classes, Index k = 15,
                                        int threads = 0);

/// The entropy of the counts' shares over that of equal shares: 1 if all are equal, 0 if one holds everything.
[[nodiscard]] double evenness(std::span<const Index> counts);

/// The evenness of the finite values over `bins` equal bins from the least to the greatest, or over the distinct values
/// if there are no more than that.
[[nodiscard]] double entropy_efficiency(std::vector<double> values, Index bins = 20);

}  // namespace shrom::eval
