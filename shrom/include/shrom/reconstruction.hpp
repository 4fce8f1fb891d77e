#pragma once

#include <shrom/codec.hpp>

namespace shrom {

/// How well each of some shapes comes back from its code.
struct Reconstruction {
  MatrixF codes;
  Shapes decoded;           ///< In the poses of the originals.
  std::vector<double> mse;  ///< Of the curve's features.
  std::vector<double> geodesic;
  std::vector<double> iou;  ///< With the original outline, as it was given.
};

[[nodiscard]] Reconstruction reconstruct(const Representation& representation, const Codec& codec, const Shapes& shapes,
                                         const Execution& execution = {});

/// A linear model to compare with.
struct Baseline {
  Representation representation;
  Codec codec;
};

/// PCA of the listed shapes, with the smoothing, assembly, seam and pose of `like`. On SRVFs it is POD.
[[nodiscard]] Baseline fit_baseline(const Shapes& shapes, std::span<const Index> rows, Representation like,
                                    FeatureKind kind, Index dimension, const Execution& execution = {});

/// The IoU of each shape with the other's of the same position; if `aligned`, with their centroids brought together.
[[nodiscard]] std::vector<double> ious(const Shapes& a, const Shapes& b, bool aligned = false, int threads = 0);

}  // namespace shrom
