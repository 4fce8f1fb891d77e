#pragma once

#include <shrom/geometry/tracing.hpp>

namespace shrom::geometry {

/// A Gaussian blur with a deviation of one pixel. The image goes on beyond its border as it is there.
[[nodiscard]] Image blurred(const MatrixViewF& image);

/// What a frame of dark bodies would show without them. It varies slowly, and is kept on a coarse grid.
class Background {
 public:
  explicit Background(const Image& frame);

  /// The typical brightness.
  [[nodiscard]] float median() const;
  /// Interpolates one row of the frame.
  void fill_row(Index y, RowF& row) const;

 private:
  Index block_;
  Image grid_;
};

}  // namespace shrom::geometry
