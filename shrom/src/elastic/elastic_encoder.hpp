#pragma once

#include <shrom/codec.hpp>
#include <shrom/knn/layout.hpp>
#include <shrom/options.hpp>

#include "elastic/elastic_search.hpp"

#include <span>

#pragma GCC visibility push(hidden)
namespace shrom {

/// How a fit with these options lays out its landmarks.
[[nodiscard]] knn::LayoutOptions elastic_layout(const FitOptions& options);

/// What takes the place of the encoder network under the elastic metric: the model's landmarks, and their codes.
/// A shape is placed among the landmarks that are nearest to it, and a landmark so gets its own code.
class ElasticEncoder {
 public:
  /// `curve_width` of a shape's features are its SRVF. Gap fractions are not compared.
  ElasticEncoder(ElasticCurves curves, MatrixF codes, Index curve_width, const FitOptions& options);

  /// Of the landmarks, one a row.
  [[nodiscard]] const MatrixF& codes() const { return codes_; }

  /// Writes the code of these features, and returns the elastic distance to the nearest landmark. Both are NaN if a
  /// feature is not finite.
  [[nodiscard]] double place(std::span<const float> features, std::span<float> code) const;

 private:
  ElasticCurves curves_;
  MatrixF codes_;
  Index curve_width_;
  knn::Affinity affinity_;  // That of the layout which gave the codes.
};

/// The same for the codec's elastic encoder. A code does not say which way its shape is turned, so this also turns
/// the features to agree with what the code decodes to, and takes that turn out of the pose's angle.
double encode_elastically(const Codec& codec, std::span<float> features, Pose& pose, std::span<float> code,
                          Tape<float>& tape);

}  // namespace shrom
#pragma GCC visibility pop
