#pragma once

#include <shrom/chart.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/nn/mlp.hpp>

#include <memory>

namespace shrom {

class ElasticEncoder;

/// The codes of rows of features under the elastic metric; see docs/elastic.md.
[[nodiscard]] MatrixF encode(const ElasticEncoder& encoder, const MatrixViewF& features, int threads = 0);

/// Features <-> latent. POD is the case in which each network is a single layer.
template <class T>
struct CodecOf {
  Chart<T> chart;
  nn::Mlp<T> encoder;
  nn::Mlp<T> decoder;
  /// Null, unless the metric is elastic. It then does the work of `encoder`, which has no layers.
  std::shared_ptr<const ElasticEncoder> elastic;

  [[nodiscard]] Index dimension() const { return elastic ? decoder.inputs() : encoder.outputs(); }

  /// The codes of rows of features, on the tape.
  Var<T> encode(Tape<T>& tape, const MatrixViewF& features) const {
    if (elastic) {
      const Var<T> codes = tape.matrix(features.rows(), dimension());
      codes.value.matrix() = shrom::encode(*elastic, features, 1).template cast<T>();
      return codes;
    }
    const Var<T> input = tape.matrix(features.rows(), chart.input_width());
    for (Index i = 0; i < features.rows(); ++i) chart.to_input(row_span(features, i), input.value.span(i));
    return encoder(input);
  }

  /// The features at codes, given as a Var or a Dual.
  template <class V>
  V decode(V z) const {
    return chart.to_features(decoder(z));
  }
};

using Codec = CodecOf<float>;

/// Proper orthogonal decomposition: the first `dimension` of the principal components of the features.
[[nodiscard]] Codec pod_codec(const core::Pca& pca, const Representation& representation, Index dimension);

/// A row's result has the same bits whatever rows come with it.
[[nodiscard]] MatrixF encode(const Codec& codec, const MatrixViewF& features, int threads = 0);
[[nodiscard]] MatrixF decode(const Codec& codec, const MatrixViewF& codes, int threads = 0);

/// The derivative of the features by the code, at one code: features x dimension.
[[nodiscard]] MatrixF decoder_jacobian(const Codec& codec, std::span<const float> code, Tape<float>& tape);

/// Applies f(tape, block of rows), which returns a Var of `width` columns, to all rows in parallel.
[[nodiscard]] MatrixF map_rows(const MatrixViewF& rows, Index width, int threads,
                               const std::function<Var<float>(Tape<float>&, const MatrixViewF&)>& f);

}  // namespace shrom
