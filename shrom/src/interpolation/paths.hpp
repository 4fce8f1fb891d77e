#pragma once

#include <shrom/interpolation.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// The observed frames of one sequence, in order of time.
struct Anchors {
  std::vector<double> times;
  MatrixF features;
  std::vector<Index> bodies;
};

/// Codes at each fraction of the way along the path that is shortest once decoded: the geodesic of the pullback metric.
[[nodiscard]] MatrixF latent_geodesic(const Codec& codec, std::span<const float> first, std::span<const float> last,
                                      std::span<const double> fractions);

/// The features at `times` along the scheme's path through the anchors, one a row. Outside their span, the shape
/// stays that of the nearer end.
[[nodiscard]] MatrixF path_features(const Model& model, Scheme scheme, const Anchors& anchors,
                                    std::span<const double> times, int threads = 0);

}  // namespace shrom
#pragma GCC visibility pop
