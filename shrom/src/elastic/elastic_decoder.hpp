#pragma once

#include <shrom/codec.hpp>

#include "training/fitting.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// Standardises the codec's chart, and trains a decoder to answer each of the codes with its row of `features`,
/// turned whichever way agrees with the shapes around it. The codes must be centred.
void fit_elastic_decoder(Codec& codec, const MatrixF& codes, MatrixF features, Fitting& fitting);

}  // namespace shrom
#pragma GCC visibility pop
