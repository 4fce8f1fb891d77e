#include <shrom/core/error.hpp>
#include <shrom/core/padded.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/pca.hpp>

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

}  // namespace

Pca fit_pca(const MatrixViewF& data, Index components, int threads) {
  require(data.rows() > 0, "principal components need at least one row");
  require(components <= data.cols(), "cannot take ", components, " principal components of ", data.cols(), " columns");
  const Matrix sum = sum_over_blocks(data.rows(), 1, data.cols(), threads, [&](Index begin, Index end, Matrix& part) {
    for (Index i = begin; i < end; ++i) part.row(0) += data.row(i).cast<double>();
  });
  Pca pca;
  pca.mean = (sum / static_cast<double>(data.rows())).cast<float>();

  const auto denominator = static_cast<double>(std::max<Index>(1, data.rows() - 1));
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::MatrixXd(scatter(data, pca.mean, threads) / denominator));
  pca.variances = solver.eigenvalues().reverse().cwiseMax(0.0).transpose();
  pca.axes = solver.eigenvectors().rightCols(components).rowwise().reverse().cast<float>();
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
