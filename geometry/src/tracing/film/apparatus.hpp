#pragma once

#include <shrom/geometry/tracing.hpp>

#include <functional>

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

using Mask = Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;

/// The pixels of a film that are never lit, sorted by what they are.
struct Apparatus {
  Mask solid;            ///< A nozzle, a floor, a vignette: liquid ends there.
  Mask marks;            ///< Lettering, a scale bar, dust: liquid passes behind them.
  Mask core;             ///< Liquid that happens never to leave these pixels.
  Shape solid_outlines;  ///< The contours of `solid`.
  Shape mark_outlines;   ///< The contours of `marks`.
};

/// `darkness` is positive where no frame is lit. `stands_still` says of a point on the edge of that whether most frames
/// have their own edge there.
[[nodiscard]] Apparatus find_apparatus(const Image& darkness, const std::function<bool(const Point&)>& stands_still);

/// The mask, and all within so many pixels of it.
[[nodiscard]] Mask grown(Mask mask, Index pixels);

}  // namespace shrom::geometry
#pragma GCC visibility pop
