#pragma once

#include "coordinates.hpp"

#include <array>
#include <cstdlib>
#include <memory>

#pragma GCC visibility push(hidden)
namespace shrom::knn {

/// A balanced vantage-point tree over the distinct rows of a matrix, which it borrows.
///
/// The points stand in an order in which every node is a range of leaves. The node [first, last) splits at the leaf
/// `middle(first, last)`, which also numbers it: the points nearer to its vantage point lie before, the others after.
struct Tree {
  Tree(const MatrixViewF& data, double p, int threads);

  [[nodiscard]] static Index middle(Index first, Index last) { return (first + last) / 2; }
  [[nodiscard]] Index points() const { return std::ssize(rows); }
  [[nodiscard]] Index leaves() const { return (points() + core::leaf_size - 1) / core::leaf_size; }
  [[nodiscard]] const float* leaf(Index i) const { return leaf_values.get() + i * coordinates.leaf_values(); }
  /// How far each point of a leaf is moved by rounding to bytes.
  [[nodiscard]] std::span<const float> byte_errors_in(Index i) const {
    return {leaf(i) + (coordinates.size() - 1) * core::leaf_size, core::leaf_size};
  }
  /// The leaf that a point with these leading coordinates falls into.
  [[nodiscard]] Index leaf_of(const float* head) const;

  MatrixViewF data;
  Coordinates coordinates;
  std::vector<Index> rows;       ///< The row of the data at each position.
  std::vector<Index> next_copy;  ///< For every row of the data, the next one equal to it, or -1.
  std::unique_ptr<float, decltype(&std::free)> leaf_values{nullptr, std::free};
  std::vector<float> byte_errors;                      ///< The greatest in each leaf.
  MatrixF vantages;                                    ///< Nodes x head.
  std::vector<std::array<core::LeafShell, 2>> shells;  ///< About each vantage point, those that hold its two children.
};

}  // namespace shrom::knn
#pragma GCC visibility pop
