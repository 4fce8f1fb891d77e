#pragma once

#include <shrom/codec.hpp>

#include "training/fitting.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// The codec of the elastic metric, from the features of a model's landmarks: their neighbour graph is laid out as
/// the latent, and a decoder learns to draw each landmark at its place. Throws InputError for fewer than two.
[[nodiscard]] Codec fit_elastic_codec(const MatrixViewF& landmarks, const Representation& representation,
                                      Fitting& fitting);

}  // namespace shrom
#pragma GCC visibility pop
