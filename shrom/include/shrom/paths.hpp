#pragma once

#include <shrom/interpolation.hpp>

namespace shrom {

/// The observed frames of one sequence, in order of time.
struct Anchors {
  std::vector<double> times;
  MatrixF features;
  std::vector<Index> bodies;
};

/// The features at each fraction of the way along the great circle from `first` to `last`.
[[nodiscard]] MatrixF great_circle(const Representation& representation, std::span<const float> first,
                                   std::span<const float> last, std::span<const double> fractions);

/// The same along the default path: from `first` to `last` exactly, and between them as the corpus goes.
class CorpusPath {
 public:
  explicit CorpusPath(const Model& model, int threads = 0);

  [[nodiscard]] MatrixF operator()(std::span<const float> first, std::span<const float> last,
                                   std::span<const double> fractions) const;

 private:
  [[nodiscard]] MatrixF among_landmarks(const MatrixF& ends, std::span<const double> fractions) const;

  const Model& model_;
  Chart<float> curves_;      // In which a straight line moves each point of an outline straight.
  MatrixF landmark_curves_;  // Only if the model has no bridge.
};

/// Codes at each fraction of the way along the path that is shortest once decoded: the geodesic of the pullback metric.
[[nodiscard]] MatrixF latent_geodesic(const Codec& codec, std::span<const float> first, std::span<const float> last,
                                      std::span<const double> fractions);

/// The features at `times` along the scheme's path through the anchors, one a row. Outside their span, the shape
/// stays that of the nearer end.
[[nodiscard]] MatrixF path_features(const Model& model, Scheme scheme, const Anchors& anchors,
                                    std::span<const double> times, const CorpusPath& corpus, int threads = 0);

}  // namespace shrom
