#pragma once

#include <shrom/corpus.hpp>
#include <shrom/nn/mlp.hpp>

namespace shrom {

/// What the corpus's films do between two frames: a network from a first shape, a last shape, and the fraction of
/// the time between them, to the shape at that moment. It learns route and timing together, and knows no unit of time.
struct Bridge {
  Chart<float> chart;
  nn::Mlp<float> network;

  [[nodiscard]] Index question_width() const;

  /// The features at each fraction, one a row.
  [[nodiscard]] MatrixF operator()(std::span<const float> first, std::span<const float> last,
                                   std::span<const double> fractions, Tape<float>& tape) const;
};

/// Learns from the sequences that have three timed frames or more. Nothing if there are too few of them.
[[nodiscard]] std::optional<Bridge> fit_bridge(const Corpus& corpus, Fitting& fitting);

}  // namespace shrom
