#pragma once

// How a fit judges its own result, on shapes that it has not learned from.

#include <shrom/model.hpp>
#include <shrom/reconstruction.hpp>

#include "training/corpus.hpp"
#include "training/fitting.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// PCA on x and y, for score_held_out; empty if nothing is held out. It has up to four times `dimension` components, to
/// show what a larger latent would gain. The corpus must still have its outlines.
[[nodiscard]] Baseline fit_xy_baseline(const Corpus& corpus, Index dimension, int threads);

/// Scores the model and two linear baselines on the same held-out shapes, and says in words what that shows.
void score_held_out(const Model& model, const Baseline& xy, const Corpus& corpus, Fitting& fitting);

}  // namespace shrom
#pragma GCC visibility pop
