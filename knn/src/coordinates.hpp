#pragma once

#include <shrom/core/padded.hpp>

#include <vector>

#pragma GCC visibility push(hidden)
namespace shrom::knn {

/// The coordinates that the search works in: centred, scaled so that no power overflows, and for p = 2 turned to the
/// principal axes, so that most of a distance shows in the first few.
///
/// They are compared in stages. After the coordinates come the tails, one a stage: the norm of all coordinates of later
/// stages. The difference of two tails bounds the rest of a distance from below.
///
/// Noise hides most of a distance in the later coordinates, where no bound helps. For p = 2 those are therefore stored
/// once more, rounded to bytes, and last comes the length of the error that this makes.
class Coordinates {
 public:
  Coordinates(const MatrixViewF& data, double p, int threads);

  [[nodiscard]] double p() const { return p_; }
  [[nodiscard]] float scale() const { return scale_; }
  /// The number of floats that hold all this.
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index leaf_values() const { return core::padded(size_) * core::leaf_size; }
  [[nodiscard]] std::span<const core::LeafScan> stages() const { return stages_; }
  /// The same first stage, and then stages of bytes. None for short rows, or where bytes are no faster.
  [[nodiscard]] std::span<const core::LeafScan> byte_stages() const { return byte_stages_; }
  /// The number of leading coordinates that the tree is built on.
  [[nodiscard]] Index head() const { return head_; }
  /// A bound on the rounding error of a distance, as a fraction of the points' norms.
  [[nodiscard]] float rounding() const { return 0x1p-24F * (16 + static_cast<float>(centre_.size()) / 2); }

  /// The first head() coordinates of the listed rows.
  [[nodiscard]] MatrixF heads(const MatrixViewF& data, std::span<const Index> rows, int threads) const;
  /// Writes up to leaf_size rows as a leaf of leaf_values() numbers. The last row fills any places left over.
  void fill_leaf(const MatrixViewF& data, std::span<const Index> rows, float* leaf) const;

 private:
  [[nodiscard]] core::Padded<float> leading(const MatrixViewF& data, std::span<const Index> rows, Index count) const;
  void add_tails(std::span<float> point) const;
  void add_bytes(std::span<float> point) const;

  double p_;
  RowF centre_;
  RowF origin_;  ///< Zeros.
  float scale_ = 1.0F;
  core::Padded<float> axes_;  ///< Empty if the data are not turned.
  std::vector<core::LeafScan> stages_;
  std::vector<core::LeafScan> byte_stages_;
  Index head_;
  Index size_;
};

/// x^p and x^(1/p), without a call of pow for the usual p.
[[nodiscard]] inline double to_power(double x, double p) { return p == 2 ? x * x : std::pow(x, p); }
[[nodiscard]] inline double to_root(double x, double p) { return p == 2 ? std::sqrt(x) : std::pow(x, 1 / p); }

}  // namespace shrom::knn
#pragma GCC visibility pop
