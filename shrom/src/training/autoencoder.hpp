#pragma once

#include "training/fitting.hpp"
#include "training/objective.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// What a decoder writes for the mean of these features: the best answer that ignores the code.
[[nodiscard]] RowF mean_shape_output(const Chart<float>& chart, const MatrixViewF& features);

/// An untrained autoencoder for features like `sample`. With the shortcut option it starts as their PCA.
[[nodiscard]] Codec initial_codec(const MatrixViewF& sample, const Representation& representation,
                                  const FitOptions& options, int threads = 0);

/// The training that the options describe, of `codec` on `objective`. Both must outlive it.
[[nodiscard]] Training autoencoder_training(Codec& codec, const Objective<float>& objective);

/// Trains a codec on the corpus, from `start` or else from the initial_codec of `sample`. `graph` is needed if the
/// options have a graph term or rarity weights.
/// Throws Diverged if it ends hardly better than the mean shape, and either far worse than it began or at a high rate.
[[nodiscard]] Codec fit_autoencoder(const Corpus& given, const MatrixViewF& sample, const Codec* start,
                                    const ShapeGraph* graph, Fitting& fitting);

}  // namespace shrom
#pragma GCC visibility pop
