#pragma once

#include <shrom/geometry/tracing.hpp>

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

  /// Sets `count` pixels of row y, from column x on.
  template <class Sample>
  void set(Index y, Index x, const Sample* samples, Index count) {
    if (channels_ == 1) {
      std::copy_n(samples, count, &grey_(y, x));
      return;
    }
    for (Index i = 0; i < count; ++i, samples += channels_) {
      // Whole weights, so that a grey pixel keeps its value exactly.
      grey_(y, x + i) =
          channels_ < 3 ? samples[0] : (299.0 * samples[0] + 587.0 * samples[1] + 114.0 * samples[2]) / 1000;
      if (channels_ % 2 == 0) alpha_(y, x + i) = samples[channels_ - 1];
    }
  }

  /// Of a cut-out, the transparency is what shows the shape.
  [[nodiscard]] const geometry::Image& image() const {
    return alpha_.size() > 0 && alpha_.minCoeff() < alpha_.maxCoeff() / 2 ? alpha_ : grey_;
  }

 private:
  int channels_;
  geometry::Image grey_;
  geometry::Image alpha_;
};

}  // namespace shrom::formats
