#include "coordinates.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/core/random.hpp>

#include <array>
#include <cstring>

namespace shrom::knn {

Coordinates::Coordinates(const MatrixViewF& data, double p, int threads) : p_(p), head_(data.cols()) {
  const Index width = data.cols();
  MatrixF sample = select_rows(
      data, core::Random(0, "search axes").sample(data.rows(), std::clamp<Index>(data.rows() / 8, 2048, 8192)));
  Row sum = Row::Zero(width);
  for (Index i = 0; i < sample.rows(); ++i) sum += sample.row(i).cast<double>();
  centre_ = (sum / static_cast<double>(sample.rows())).cast<float>();
  sample.rowwise() -= centre_;
  const float extent = sample.cwiseAbs().maxCoeff();
  if (std::isnormal(extent)) scale_ = std::ldexp(1.0F, -std::ilogb(extent));

  // Finding the axes costs width^3, and comparing all pairs rows^2 width.
  if (p == 2 && width > 8 && data.rows() > 8 * width) {
    axes_ = core::Padded<float>(core::fit_pca(sample *= scale_, width, threads).axes);
    head_ = std::min<Index>(width, 16);
  }
  origin_.setZero(width);
  size_ = width;
  for (Index begin = 0, length = 16; begin < width; length = std::min<Index>(2 * length, 64)) {
    const Index end = begin + 3 * length / 2 > width ? width : begin + length;
    stages_.push_back({nullptr, begin, end, size_++, static_cast<float>(p)});
    begin = end;
  }
  if (p != 2 || width < 64 || core::kernels().scan_bytes == nullptr) return;
  byte_stages_.push_back(stages_[0]);
  for (Index left = (width - stages_[0].end + 3) / 4, words = 16; left > 0; left -= words, words = 32) {
    if (left < 3 * words / 2) words = left;
    byte_stages_.push_back({nullptr, size_, size_ + words, size_ + words, 2});
    size_ += words + core::byte_extras;
  }
  ++size_;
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

void Coordinates::add_tails(std::span<float> point) const {
  double sum = 0.0;
  for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
    point[stage->tail] = static_cast<float>(to_root(sum, p_));
    sum += core::kernels().power_distance(&point[stage->begin], origin_.data(), stage->end - stage->begin, p_);
  }
}

void Coordinates::add_bytes(std::span<float> point) const {
  std::span<const float> rest = point.first(centre_.size()).subspan(stages_[0].end);
  // Room for what |x|^2 + |y|^2 - 2 x.y loses in float.
  const float cancellation = 7e-4F * point[stages_[0].tail];
  float squared_error = 0.0F;
  for (const core::LeafScan& stage : std::span(byte_stages_).subspan(1)) {
    const auto values = as_row(rest.first(std::min(4 * (stage.end - stage.begin), std::ssize(rest))));
    rest = rest.subspan(values.size());
    const float scale = std::max(values.cwiseAbs().maxCoeff() / 127, std::numeric_limits<float>::min());
    Eigen::Matrix<float, 1, Eigen::Dynamic, Eigen::RowMajor, 1, 192> rounded = (values / scale).array().rint();
    std::array<std::int8_t, 192> bytes{};
    if (std::isfinite(rounded.sum())) as_row(std::span(bytes).first(values.size())) = rounded.cast<std::int8_t>();
    std::memcpy(&point[stage.begin], bytes.data(), 4 * (stage.end - stage.begin));
    point[stage.tail] = as_row(rest).norm();
    point[stage.tail + core::byte_scale] = scale;
    point[stage.tail + core::byte_square] = scale * scale * rounded.squaredNorm();
    point[stage.tail + core::byte_offset] = 128 * rounded.sum();
    squared_error += (values - scale * rounded).squaredNorm();
  }
  point.back() = std::sqrt(squared_error) + cancellation;
}

void Coordinates::fill_leaf(const MatrixViewF& data, std::span<const Index> rows, float* leaf) const {
  const Index width = data.cols();
  const core::Padded<float> turned = leading(data, rows, width);
  core::Padded<float> points(core::leaf_size, size_);
  for (Index i = 0; i < core::leaf_size; ++i) {
    const std::span<float> point = points.block().span(i);
    std::copy_n(turned.block().row(i), width, point.begin());
    add_tails(point);
    if (!byte_stages_.empty()) add_bytes(point);
  }
  core::kernels().f32.transpose(points.block().data, core::padded(size_), core::leaf_size, core::padded(size_), leaf,
                                core::leaf_size);
}

}  // namespace shrom::knn
