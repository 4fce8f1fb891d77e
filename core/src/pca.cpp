#include <shrom/core/error.hpp>
#include <shrom/core/padded.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/core/random.hpp>

#include <Eigen/Eigenvalues>

#include <cassert>

namespace shrom::core {
namespace {

constexpr Index pca_block = 256;  // Rows that are summed in float before they join a sum in double.

/// The denominator of a sample's variance: n - 1, or 1 for a single row.
double degrees_of_freedom(const MatrixViewF& data) { return static_cast<double>(std::max<Index>(1, data.rows() - 1)); }

/// The sum over rows of `add(begin, end, sum)`. The parts depend on `count` alone and are combined in order, so the
/// result is the same on any number of threads.
template <class Add>
Matrix sum_over_blocks(Index count, Index rows, Index cols, int threads, const Add& add) {
  constexpr Index most_parts = 16;          // Each holds a sum of its own, which may be large.
  constexpr Index least_blocks_a_part = 4;  // So that a part's work outweighs clearing and adding that sum.
  assert(count > 0);
  const Index part = pca_block * std::max(least_blocks_a_part, count / pca_block / most_parts + 1);
  std::vector<Matrix> sums((count + part - 1) / part);
  parallel_blocks(count, part, threads, [&](Index begin, Index end) {
    Matrix& sum = sums[begin / part];
    sum = Matrix::Zero(rows, cols);
    add(begin, end, sum);
  });
  for (std::size_t i = 1; i < sums.size(); ++i) sums[0] += sums[i];
  return sums[0];
}

RowF column_means(const MatrixViewF& data, int threads) {
  const Matrix sum = sum_over_blocks(data.rows(), 1, data.cols(), threads, [&](Index begin, Index end, Matrix& part) {
    for (Index i = begin; i < end; ++i) part.row(0) += data.row(i).cast<double>();
  });
  return (sum / static_cast<double>(data.rows())).cast<float>();
}

/// The scatter matrix (data - mean)' (data - mean). It is symmetric, so only its lower triangle is complete.
Matrix scatter(const MatrixViewF& data, const RowF& mean, int threads) {
  const Index width = data.cols();
  return sum_over_blocks(data.rows(), width, width, threads, [&](Index begin, Index end, Matrix& sum) {
    constexpr Index band = 48;  // Rows of the result at a time. Each band stops at the diagonal.
    Padded<float> centred_rows(pca_block, width);
    Padded<float> band_product(band, width);
    const Block<float> centred = centred_rows.block();
    const Block<float> product = band_product.block();
    for (Index first = begin; first < end; first += pca_block) {
      const Index count = std::min(pca_block, end - first);
      centred.matrix().topRows(count) = data.middleRows(first, count).rowwise() - mean;
      for (Index i = 0; i < width; i += band) {
        const Index rows = std::min(band, width - i);
        const Factors<float> factors{centred.data + i, 1, centred.stride(), centred.data, centred.stride(), count};
        kernels().f32.gemm({&factors, 1, rows, padded(i + rows), nullptr, 0, product.data, product.stride()});
        sum.block(i, 0, rows, i + rows) += product.matrix().topLeftCorner(rows, i + rows).cast<double>();
      }
    }
  });
}

/// The eigenvectors of the whole covariance matrix. The time grows with the cube of the number of columns.
void solve_exactly(const MatrixViewF& data, Index components, int threads, Pca& pca) {
  const double denominator = degrees_of_freedom(data);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::MatrixXd(scatter(data, pca.mean, threads) / denominator));
  pca.variances = solver.eigenvalues().reverse().cwiseMax(0.0).transpose();
  pca.axes = solver.eigenvectors().rightCols(components).rowwise().reverse().cast<float>();
}

/// Gram and Schmidt's method, twice over so that rows which were nearly dependent come out orthogonal too.
void make_orthonormal(Matrix& rows) {
  for (Index i = 0; i < rows.rows(); ++i) {
    for (int pass = 0; pass < 2; ++pass) {
      for (Index j = 0; j < i; ++j) rows.row(i) -= rows.row(i).dot(rows.row(j)) * rows.row(j);
      rows.row(i).normalize();
    }
  }
}

/// Each axis times the scatter matrix, one a row, without ever forming that matrix.
Matrix scatter_times(const MatrixViewF& data, const Pca& pca, int threads) {
  const MatrixF scores = project(pca, data, threads).transpose();
  return sum_over_blocks(data.rows(), scores.rows(), data.cols(), threads, [&](Index begin, Index end, Matrix& sum) {
    Padded<float> product(sum.rows(), sum.cols());
    for (Index first = begin; first < end; first += pca_block) {
      const Index count = std::min(pca_block, end - first);
      const Padded<float> centred(MatrixF(data.middleRows(first, count).rowwise() - pca.mean));
      multiply<float>(scores.middleCols(first, count), centred.block(), product.block());
      sum += product.block().matrix().cast<double>();
    }
  });
}

/// Subspace iteration: random axes turn towards the leading ones each time that the scatter matrix is applied. Sets
/// pca.axes to `size` orthonormal columns.
void find_leading_subspace(const MatrixViewF& data, Index size, int threads, Pca& pca) {
  constexpr int rounds = 4;  // Each shrinks a minor direction by the ratio of its variance to the leading ones'.
  // This share of the old axes stays, and keeps them independent where the data has fewer dimensions than `size`.
  constexpr double old_share = 1e-9;
  constexpr double least_norm = 1e-30;  // For data that does not vary at all.
  Random random(0, "subspace");
  Matrix axes = Matrix::NullaryExpr(size, data.cols(), [&] { return random.normal(); });
  for (int round = 0; round < rounds; ++round) {
    pca.axes = axes.transpose().cast<float>();
    const Matrix turned = scatter_times(data, pca, threads);
    axes = turned + old_share * std::max(turned.norm(), least_norm) * axes;
    make_orthonormal(axes);
  }
  pca.axes = axes.transpose().cast<float>();
}

/// The variances along all axes: the leading ones, and then equal shares of what they leave of the total.
Row all_variances(const MatrixViewF& data, const RowF& mean, const Row& leading) {
  assert(leading.size() < data.cols());
  double total = 0.0;
  for (const auto row : data.rowwise()) total += (row - mean).squaredNorm();
  const double rest = total / degrees_of_freedom(data) - leading.sum();
  Row variances = Row::Constant(data.cols(), std::max(rest, 0.0) / static_cast<double>(data.cols() - leading.size()));
  variances.head(leading.size()) = leading;
  return variances;
}

/// For wide data: the exact solution within a subspace of `size` dimensions.
void solve_in_subspace(const MatrixViewF& data, Index components, Index size, int threads, Pca& pca) {
  find_leading_subspace(data, size, threads, pca);
  Pca within{.mean = RowF::Zero(size)};
  solve_exactly(project(pca, data, threads), components, threads, within);
  pca.axes = MatrixF(pca.axes.lazyProduct(within.axes));
  pca.variances = all_variances(data, pca.mean, within.variances);
}

}  // namespace

Pca fit_pca(const MatrixViewF& data, Index components, int threads) {
  require(data.rows() > 0, "principal components need at least one row");
  require(components <= data.cols(), "cannot take ", components, " principal components of ", data.cols(), " columns");
  Pca pca;
  pca.mean = column_means(data, threads);

  constexpr Index widest_exact = 512;  // That takes a tenth of a second.
  constexpr Index spare_axes = 64;  // The wanted axes converge faster in a subspace that is much larger than they need.
  const Index subspace = 2 * components + spare_axes;
  if (data.cols() <= std::max(widest_exact, subspace)) {
    solve_exactly(data, components, threads, pca);
  } else {
    solve_in_subspace(data, components, subspace, threads, pca);
  }
  for (auto axis : pca.axes.colwise()) {
    if (axis.maxCoeff() < -axis.minCoeff()) axis = -axis;
  }
  return pca;
}

MatrixF project(const Pca& pca, const MatrixViewF& data, int threads) {
  constexpr Index rows_a_task = 64;  // Few enough for their centred copy to stay in the cache.
  require_fit(data.cols() == pca.axes.rows(), "projection on principal axes", data.rows(), data.cols(), pca.axes.rows(),
              pca.axes.cols());
  require_fit(data.cols() == pca.mean.size(), "subtracting the mean", data.rows(), data.cols(), 1, pca.mean.size());
  const Padded<float> axes(pca.axes);
  MatrixF projected(data.rows(), pca.axes.cols());
  parallel_blocks(data.rows(), rows_a_task, threads, [&](Index begin, Index end) {
    const MatrixF centred = data.middleRows(begin, end - begin).rowwise() - pca.mean;
    Padded<float> product(end - begin, projected.cols());
    multiply<float>(centred, axes.block(), product.block());
    projected.middleRows(begin, end - begin) = product.block().matrix();
  });
  return projected;
}

}  // namespace shrom::core
