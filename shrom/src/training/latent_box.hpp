#pragma once

#include <shrom/model.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// Sets the model's latent box from the codes of these features. Throws Diverged if they are too large to decode.
void bound_latent(Model& model, const MatrixViewF& features, int threads);

}  // namespace shrom
#pragma GCC visibility pop
