#pragma once

#include <shrom/geometry/tracing.hpp>

#include <algorithm>

namespace shrom::formats {

/// Makes one grey image of pixels with one to four channels: grey or RGB, and then perhaps alpha.
class GreyPage {
 public:
  /// Throws InputError if the size is past the limit.
  GreyPage(Index rows, Index columns, int channels) : channels_(channels) {
    geometry::check_image_size(rows, columns);
    grey_.resize(rows, columns);
    if (channels % 2 == 0) alpha_.resize(rows, columns);
  }

  /// By whole weights, so that a grey pixel keeps its value exactly.
  [[nodiscard]] static float grey_of(double red, double green, double blue) {
    return static_cast<float>((299 * red + 587 * green + 114 * blue) / 1000);
  }

  /// Sets `count` pixels of row y, from column x on.
  template <class Sample>
  void set(Index y, Index x, const Sample* samples, Index count) {
    if (channels_ == 1) {
      std::copy_n(samples, count, &grey_(y, x));
      return;
    }
    for (Index i = 0; i < count; ++i, samples += channels_) {
      grey_(y, x + i) = channels_ < 3 ? samples[0] : grey_of(samples[0], samples[1], samples[2]);
      if (channels_ % 2 == 0) alpha_(y, x + i) = samples[channels_ - 1];
    }
  }

  /// The page as it is to be traced. `aspect` is a pixel's width over its height, as the file states it.
  [[nodiscard]] const geometry::Image& finish(double aspect = 1.0);

  /// Whether it consists of flat patches, as masks and labels do. A file's colours for those are only for show.
  [[nodiscard]] bool is_flat() const {
    constexpr double most_edges = 0.1;
    const Index steps = grey_.cols() - 1;
    return (grey_.rightCols(steps).array() != grey_.leftCols(steps).array()).count() < most_edges * grey_.size();
  }

  [[nodiscard]] geometry::Image& grey() { return grey_; }

 private:
  void use_transparency();
  void make_pixels_square(double aspect);

  int channels_;
  geometry::Image grey_;
  geometry::Image alpha_;
  geometry::Image square_;
};

inline const geometry::Image& GreyPage::finish(double aspect) {
  constexpr double most_oblong = 8;  // Beyond that, the file's figures mean something else.
  if (alpha_.size() > 0) use_transparency();
  const double stretch = std::max(aspect, 1 / aspect);
  if (!(stretch > 1.01 && stretch <= most_oblong)) return grey_;
  make_pixels_square(aspect);
  return square_;
}

/// A cut-out is transparent all round, and that shows its shape. In any other image a transparent pixel is unknown, and
/// gets the median of the others.
inline void GreyPage::use_transparency() {
  const auto is_clear = (alpha_.array() < alpha_.maxCoeff() / 2).eval();
  if (!is_clear.any()) return;
  const Index clear_border = is_clear.topRows(1).count() + is_clear.bottomRows(1).count() +
                             is_clear.leftCols(1).count() + is_clear.rightCols(1).count();
  std::vector<float> opaque;
  for (Index i = 0; i < grey_.size(); ++i) {
    if (!is_clear.data()[i]) opaque.push_back(grey_.data()[i]);
  }
  const auto [darkest, brightest] = std::ranges::minmax(opaque);
  if (clear_border > grey_.rows() + grey_.cols() || darkest == brightest) {
    grey_ = alpha_;
    return;
  }
  const auto middle = opaque.begin() + std::ssize(opaque) / 2;
  std::ranges::nth_element(opaque, middle);
  grey_ = is_clear.select(*middle, grey_);
}

/// Samples the coarser direction as finely as the other. Values of flat patches are not mixed, for they may be labels.
inline void GreyPage::make_pixels_square(double aspect) {
  const bool mixes = !is_flat();
  const geometry::Image lines = aspect < 1 ? grey_ : geometry::Image(grey_.transpose());
  const double stretch = std::max(aspect, 1 / aspect);
  const Index count = std::lround(stretch * static_cast<double>(lines.rows()));
  geometry::check_image_size(count, lines.cols());
  square_.resize(count, lines.cols());
  for (Index i = 0; i < count; ++i) {
    const double place =
        std::clamp((static_cast<double>(i) + 0.5) / stretch - 0.5, 0.0, static_cast<double>(lines.rows() - 1));
    const auto before = static_cast<Index>(mixes ? place : std::round(place));
    const auto part = static_cast<float>(mixes ? place - static_cast<double>(before) : 0.0);
    square_.row(i) = (1 - part) * lines.row(before) + part * lines.row(std::min(before + 1, lines.rows() - 1));
  }
  if (aspect > 1) square_.transposeInPlace();
}

}  // namespace shrom::formats
