#include <shrom/core/pca.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/eval/dimension.hpp>
#include <shrom/knn/distinct_rows.hpp>
#include <shrom/knn/vp_tree.hpp>

#include "pairs.hpp"

namespace shrom::eval {
namespace {

double correlation_dimension(std::vector<double> distances) {
  const auto pairs = static_cast<double>(distances.size());
  if (pairs < 400) return NAN;
  std::partial_sort(distances.begin(), distances.begin() + std::ssize(distances) / 16, distances.end());
  const Row log_shares = Row::LinSpaced(10, std::log(0.005), std::log(0.05));
  Row log_radii =
      log_shares.unaryExpr([&](double s) { return std::log(distances[std::lround(std::exp(s) * pairs) - 1]); });
  log_radii.array() -= log_radii.mean();
  return log_radii.dot(log_shares) / log_radii.squaredNorm();
}

/// The ratios follow Pareto's law, -log(1 - F) = dimension log(ratio), and a line through the origin fits that.
double two_nn_dimension(const MatrixF& distances) {
  const Index n = distances.rows();
  if (n < 3) return NAN;
  std::vector<double> logs(n);
  for (Index i = 0; i < n; ++i) logs[i] = std::log(static_cast<double>(distances(i, 2)) / distances(i, 1));
  std::sort(logs.begin(), logs.end());
  double xy = 0.0;
  double xx = 0.0;
  for (Index i = 0; i < n * 9 / 10; ++i) {
    xy -= logs[i] * std::log(1.0 - static_cast<double>(i) / static_cast<double>(n));
    xx += logs[i] * logs[i];
  }
  return xy / xx;
}

double levina_bickel_dimension(const MatrixF& distances) {
  const Index k = distances.cols() - 1;
  std::vector<double> estimates;
  for (Index i = 0; i < distances.rows() && k > 2; ++i) {
    const double sum = (distances(i, k) / distances.row(i).segment(1, k - 1).array()).log().sum();
    if (sum > 0.0) estimates.push_back(static_cast<double>(k - 2) / sum);
  }
  return core::mean(estimates);
}

double pca_dimension(const Row& variances) {
  Index count = 0;
  for (double left = 0.95 * variances.sum(); left > 0.0; ++count) left -= variances[count];
  return static_cast<double>(count);
}

MatrixF without_copies(const MatrixViewF& data, int threads) {
  return select_rows(data, knn::distinct_rows(data, threads).firsts);
}

/// From each row to itself, and then to its k nearest.
MatrixF nearest_distances(const MatrixF& rows, Index k, int threads) {
  return knn::nearest_neighbours(rows, std::max<Index>(k, 2) + 1, {}, {.threads = threads}).distances;
}

}  // namespace

IntrinsicDimension intrinsic_dimension(const MatrixViewF& data, Index k, std::uint64_t seed, int threads) {
  const MatrixF rows = without_copies(data, threads);
  const MatrixF distances = nearest_distances(rows, k, threads);
  return {correlation_dimension(pair_distances(rows, 200'000, seed, threads)), two_nn_dimension(distances),
          levina_bickel_dimension(distances), pca_dimension(core::fit_pca(rows, 0, threads).variances)};
}

double denoised_dimension(const MatrixViewF& data, Index k, int threads) {
  const MatrixF rows = without_copies(data, threads);
  const double components = pca_dimension(core::fit_pca(rows, 0, threads).variances);
  if (components < 1) return NAN;
  const MatrixF leading = core::project(core::fit_pca(rows, static_cast<Index>(components), threads), rows, threads);
  return levina_bickel_dimension(nearest_distances(without_copies(leading, threads), k, threads));
}

}  // namespace shrom::eval
