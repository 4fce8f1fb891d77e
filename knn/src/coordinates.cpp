#include "coordinates.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/core/random.hpp>

namespace shrom::knn {

Coordinates::Coordinates(const MatrixViewF& data, double p, int threads) : p_(p), head_(data.cols()) {
  const Index width = data.cols();
  const MatrixF sample = select_rows(data, core::Random(0, "search axes").sample(data.rows(), 8192));
  Row sum = Row::Zero(width);
  for (Index i = 0; i < sample.rows(); ++i) sum += sample.row(i).cast<double>();
  centre_ = (sum / static_cast<double>(sample.rows())).cast<float>();
  const float extent = (sample.rowwise() - centre_).cwiseAbs().maxCoeff();
  if (std::isnormal(extent)) scale_ = std::ldexp(1.0F, -std::ilogb(extent));

  // Finding the axes costs width^3, and comparing all pairs rows^2 width.
  if (p == 2 && width > 8 && data.rows() > 8 * width) {
    axes_ = core::Padded<float>(core::fit_pca((sample.rowwise() - centre_) * scale_, width, threads).axes);
    head_ = std::min<Index>(width, 16);
  }
  for (Index begin = 0, length = 8; begin < width; length = std::min<Index>(2 * length, 64)) {
    const Index end = begin + 2 * length > width ? width : begin + length;
    stages_.push_back({nullptr, begin, end, width + std::ssize(stages_), static_cast<float>(p)});
    begin = end;
  }
}

core::Padded<float> Coordinates::leading(const MatrixViewF& data, std::span<const Index> rows, Index count) const {
  core::Padded<float> centred(core::leaf_size, data.cols());
  for (Index i = 0; i < core::leaf_size; ++i) {
    as_row(centred.block().span(i)) = (data.row(rows[std::min(i, std::ssize(rows) - 1)]) - centre_) * scale_;
  }
  if (axes_.block().rows == 0) return centred;
  core::Padded<float> turned(core::leaf_size, count);
  core::multiply<float>(centred.block().matrix(), axes_.block(), turned.block());
  return turned;
}

MatrixF Coordinates::heads(const MatrixViewF& data, std::span<const Index> rows, int threads) const {
  MatrixF result(std::ssize(rows), head_);
  core::parallel_blocks(result.rows(), core::leaf_size, threads, [&](Index begin, Index end) {
    result.middleRows(begin, end - begin) =
        leading(data, rows.subspan(begin, end - begin), head_).block().matrix().topRows(end - begin);
  });
  return result;
}

void Coordinates::fill_leaf(const MatrixViewF& data, std::span<const Index> rows, float* leaf) const {
  Eigen::Map<MatrixOf<float, core::leaf_size>> columns(leaf, size(), core::leaf_size);
  const core::Padded<float> points = leading(data, rows, data.cols());
  columns.topRows(data.cols()) = points.block().matrix().transpose();
  const RowF origin = RowF::Zero(data.cols());
  for (Index i = 0; i < core::leaf_size; ++i) {
    double sum = 0.0;
    for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
      columns(stage->tail, i) = static_cast<float>(to_root(sum, p_));
      const float* values = points.block().row(i) + stage->begin;
      sum += core::kernels().power_distance(values, origin.data(), stage->end - stage->begin, p_);
    }
  }
}

}  // namespace shrom::knn
