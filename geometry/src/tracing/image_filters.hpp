#pragma once

#include <shrom/geometry/tracing.hpp>

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// A Gaussian blur with a deviation of one pixel. The image goes on beyond its border as it is there.
[[nodiscard]] Image blurred(const MatrixViewF& image);

/// Every n-th pixel of every n-th row.
[[nodiscard]] Image every_nth(const MatrixViewF& image, Index n);

/// The usual brightness of the lit pixels around each pixel, however large the dark parts are. `typical` is that of
/// the whole image.
[[nodiscard]] Image lit_background(const Image& image, float typical);

/// What a frame of dark bodies would show without them. It varies slowly, and is kept on a coarse grid.
class Background {
 public:
  explicit Background(const Image& frame);

  /// From its values at the centres of blocks of so many pixels.
  Background(Image grid, Index block) : block_(block), grid_(std::move(grid)) {}

  /// As lit_background() has it. Here a dark part that is open to the border is no shadow, however large it is.
  [[nodiscard]] static Background of_lit_pixels(const Image& image, float typical);

  /// The typical brightness.
  [[nodiscard]] float median() const;
  /// Interpolates one row of the frame.
  void fill_row(Index y, RowF& row) const;

 private:
  Index block_;  // The side of a block, in pixels.
  Image grid_;   // The brightness at the centre of each block.
};

}  // namespace shrom::geometry
#pragma GCC visibility pop
