#include "tracing/image_filters.hpp"

#include <shrom/core/statistics.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

Image block_means(const Image& image, Index block) {
  Image means((image.rows() + block - 1) / block, (image.cols() + block - 1) / block);
  for (Index y = 0; y < means.rows(); ++y) {
    for (Index x = 0; x < means.cols(); ++x) {
      const Index height = std::min(block, image.rows() - y * block);
      means(y, x) = image.block(y * block, x * block, height, std::min(block, image.cols() - x * block)).mean();
    }
  }
  return means;
}

/// The greatest value within `reach` rows and columns of each entry.
Image dilated(Image grid, Index reach) {
  for (int direction = 0; direction < 2; ++direction) {
    Image widest = grid;
    for (Index y = 0; y < grid.rows(); ++y) {
      const Index last = std::min(y + reach, grid.rows() - 1);
      for (Index other = std::max<Index>(y - reach, 0); other <= last; ++other) {
        widest.row(y) = widest.row(y).cwiseMax(grid.row(other));
      }
    }
    grid = widest.transpose();
  }
  return grid;
}

/// Raises each basin of the grid to its rim, as if it were flooded and the water drained over the border. A basin whose
/// outlet turns back more often than there are sweeps stays full, which does no harm.
Image flooded(const Image& grid) {
  if (grid.rows() < 3 || grid.cols() < 3) return grid;
  Image water = grid;
  water.block(1, 1, grid.rows() - 2, grid.cols() - 2).setConstant(grid.maxCoeff());
  constexpr int sweeps = 8;  // Twice from each corner.
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const bool downwards = sweep % 2 == 0;
    const bool rightwards = (sweep + sweep / 2) % 2 == 0;
    for (Index i = 1; i + 1 < grid.rows(); ++i) {
      for (Index j = 1; j + 1 < grid.cols(); ++j) {
        const Index y = downwards ? i : grid.rows() - 1 - i;
        const Index x = rightwards ? j : grid.cols() - 1 - j;
        const float lowest_neighbour = std::min({water(y - 1, x), water(y + 1, x), water(y, x - 1), water(y, x + 1)});
        water(y, x) = std::max(grid(y, x), lowest_neighbour);
      }
    }
  }
  return water;
}

/// The side of the smallest block, in pixels. The mean of so many is mostly free of noise.
constexpr Index least_block = 4;

/// The usual brightness of the lit blocks around one, or `typical` if there are none.
float lit_brightness_near(const Image& means, Index y, Index x, float typical) {
  constexpr Index reach = 4;        // Blocks, each way.
  constexpr float dimmest = 0.35F;  // Of the typical brightness. What is darker is in the way of the light.
  constexpr double upper = 0.65;    // A quantile. It leans to the bright side of an edge, and is blind to glare.
  std::vector<double> lit;
  for (Index row = std::max<Index>(0, y - reach); row < std::min(means.rows(), y + reach + 1); ++row) {
    for (Index column = std::max<Index>(0, x - reach); column < std::min(means.cols(), x + reach + 1); ++column) {
      if (means(row, column) > dimmest * typical) lit.push_back(means(row, column));
    }
  }
  return lit.empty() ? typical : static_cast<float>(core::quantile(std::move(lit), upper));
}

}  // namespace

Image blurred(const MatrixViewF& image) {
  // The weights are exp(-d^2 / 2) at the distances d = 0 to 3, scaled so that both sides together sum to 1.
  constexpr Index reach = 3;
  constexpr float weight[] = {0.39905F, 0.242036F, 0.054006F, 0.004433F};
  const auto mix = [&](const auto& at) {
    return weight[0] * at(0) + weight[1] * (at(-1) + at(1)) + weight[2] * (at(-2) + at(2)) +
           weight[3] * (at(-3) + at(3));
  };
  const Index width = image.cols();
  Image smooth(image.rows(), width);
  RowF padded(width + 2 * reach);
  for (Index y = 0; y < image.rows(); ++y) {
    padded.segment(reach, width) =
        mix([&](Index d) { return image.row(std::clamp<Index>(y + d, 0, image.rows() - 1)); });
    padded.head(reach).setConstant(padded[reach]);
    padded.tail(reach).setConstant(padded[reach + width - 1]);
    smooth.row(y) = mix([&](Index d) { return padded.segment(reach + d, width); });
  }
  return smooth;
}

Image every_nth(const MatrixViewF& image, Index n) {
  using Strided = Eigen::Map<const Image, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;
  return Strided(image.data(), (image.rows() + n - 1) / n, (image.cols() + n - 1) / n, {n * image.outerStride(), n});
}

Background Background::of_lit_pixels(const Image& image, float typical) {
  constexpr Index blocks_a_side = 50;  // Light varies slowly, so a coarse grid follows it.
  const Index block = std::max(least_block, std::min(image.rows(), image.cols()) / blocks_a_side);
  const Image means = block_means(image, block);
  Image grid(means.rows(), means.cols());
  for (Index y = 0; y < grid.rows(); ++y) {
    for (Index x = 0; x < grid.cols(); ++x) grid(y, x) = lit_brightness_near(means, y, x, typical);
  }
  return {std::move(grid), block};
}

Image lit_background(const Image& image, float typical) {
  const Background coarse = Background::of_lit_pixels(image, typical);
  Image background(image.rows(), image.cols());
  RowF row(image.cols());
  for (Index y = 0; y < image.rows(); ++y) {
    coarse.fill_row(y, row);
    background.row(y) = row;
  }
  return background;
}

Background::Background(const Image& frame) {
  // The window is to be wider than most bodies, and narrower than the changes of the light.
  constexpr Index windows_a_side = 5;
  constexpr Index least_window = 64;  // Pixels.
  constexpr Index blocks_a_window = 24;
  constexpr float least_light = 0.25F;  // Of the median. Without light, noise would pass for bodies.
  const Index window = std::max(std::min(frame.rows(), frame.cols()) / windows_a_side, least_window);
  block_ = std::max(window / blocks_a_window, least_block);
  const Index reach = window / block_ / 2;
  // A grey closing removes what is narrower than the window, and the flood what is wider but has light all round it.
  const Image closed = -dilated(-dilated(block_means(frame, block_), reach), reach);
  grid_ = flooded(closed);
  grid_ = grid_.cwiseMax(least_light * median()).eval();
}

float Background::median() const {
  return static_cast<float>(core::median({grid_.data(), grid_.data() + grid_.size()}));
}

void Background::fill_row(Index y, RowF& row) const {
  // An entry of the grid lies at the centre of its block.
  const float at = std::clamp((y + 0.5F) / block_ - 0.5F, 0.0F, grid_.rows() - 1.0F);
  const Index above = std::min(static_cast<Index>(at), grid_.rows() - 1);
  const Index below = std::min(above + 1, grid_.rows() - 1);
  const RowF coarse = grid_.row(above) + (at - above) * (grid_.row(below) - grid_.row(above));
  row.setConstant(coarse[0]);
  for (Index i = 0; i < coarse.size(); ++i) {
    const Index first = i * block_ + block_ / 2;
    const float slope = (coarse[std::min(i + 1, coarse.size() - 1)] - coarse[i]) / block_;
    const auto count = static_cast<int>(std::min(block_, row.size() - first));
    for (int k = 0; k < count; ++k) row[first + k] = coarse[i] + slope * k;
  }
}

}  // namespace shrom::geometry
