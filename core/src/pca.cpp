#include <shrom/core/error.hpp>
#include <shrom/core/padded.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/core/random.hpp>

#include <Eigen/Eigenvalues>

namespace shrom::core {
namespace {

constexpr Index pca_block = 256;  // Rows that are summed in float before they join a sum in double.

/// The sum over rows of `add(begin, end, sum)`, in a fixed number of parts that are combined in order.
template <class Add>
Matrix sum_over_blocks(Index count, Index rows, Index cols, int threads, const Add& add) {
  const Index part = pca_block * std::max<Index>(4, count / pca_block / 16 + 1);
  std::vector<Matrix> sums((count + part - 1) / part);
  parallel_blocks(count, part, threads,
                  [&](Index begin, Index end) { add(begin, end, sums[begin / part] = Matrix::Zero(rows, cols)); });
  for (std::size_t i = 1; i < sums.size(); ++i) sums[0] += sums[i];
  return sums[0];
}

/// The lower triangle of the scatter matrix, and anything above it.
Matrix scatter(const MatrixViewF& data, const RowF& mean, int threads) {
  const Index width = data.cols();
  return sum_over_blocks(data.rows(), width, width, threads, [&](Index begin, Index end, Matrix& sum) {
    constexpr Index band = 48;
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

/// Of all the columns at once. Its time grows with the cube of their number.
void solve_exactly(const MatrixViewF& data, Index components, int threads, Pca& pca) {
  const auto denominator = static_cast<double>(std::max<Index>(1, data.rows() - 1));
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

/// Subspace iteration: random axes turn towards the leading ones each time that the scatter matrix is applied.
void solve_in_subspace(const MatrixViewF& data, Index components, Index size, int threads, Pca& pca) {
  constexpr int rounds = 4;
  constexpr double trace = 1e-9;  // Of the axes before, which fill the space where the data has too few dimensions.
  Random random(0, "subspace");
  Matrix axes = Matrix::NullaryExpr(size, data.cols(), [&] { return random.normal(); });
  for (int round = 0; round < rounds; ++round) {
    pca.axes = axes.transpose().cast<float>();
    const Matrix turned = scatter_times(data, pca, threads);
    axes = turned + trace * std::max(turned.norm(), 1e-30) * axes;
    make_orthonormal(axes);
  }
  pca.axes = axes.transpose().cast<float>();
  Pca within{.mean = RowF::Zero(size)};
  solve_exactly(project(pca, data, threads), components, threads, within);
  pca.axes = MatrixF(pca.axes.lazyProduct(within.axes));

  double total = 0.0;
  for (const auto row : data.rowwise()) total += (row - pca.mean).squaredNorm();
  const double rest = total / static_cast<double>(std::max<Index>(1, data.rows() - 1)) - within.variances.sum();
  pca.variances = Row::Constant(data.cols(), std::max(rest, 0.0) / static_cast<double>(data.cols() - size));
  pca.variances.head(size) = within.variances;
}

}  // namespace

Pca fit_pca(const MatrixViewF& data, Index components, int threads) {
  require(data.rows() > 0, "principal components need at least one row");
  require(components <= data.cols(), "cannot take ", components, " principal components of ", data.cols(), " columns");
  const Matrix sum = sum_over_blocks(data.rows(), 1, data.cols(), threads, [&](Index begin, Index end, Matrix& part) {
    for (Index i = begin; i < end; ++i) part.row(0) += data.row(i).cast<double>();
  });
  Pca pca;
  pca.mean = (sum / static_cast<double>(data.rows())).cast<float>();

  constexpr Index widest_exact = 512;  // That takes a tenth of a second.
  const Index subspace = 2 * components + 64;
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
  const Padded<float> axes(pca.axes);
  MatrixF projected(data.rows(), pca.axes.cols());
  parallel_blocks(data.rows(), 64, threads, [&](Index begin, Index end) {
    const MatrixF centred = data.middleRows(begin, end - begin).rowwise() - pca.mean;
    Padded<float> product(end - begin, projected.cols());
    multiply<float>(centred, axes.block(), product.block());
    projected.middleRows(begin, end - begin) = product.block().matrix();
  });
  return projected;
}

}  // namespace shrom::core
