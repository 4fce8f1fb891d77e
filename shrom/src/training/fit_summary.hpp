#pragma once

// The figures and remarks with which a fit describes its data and its result.

#include <shrom/reconstruction.hpp>

#include "training/data/selection.hpp"
#include "training/fitting.hpp"
#include "training/objective.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// What became of the `given` shapes: how many were rejected, trained on and held out, and what is not learned from.
[[nodiscard]] Summary summarise_corpus(const Selection& selection, const Corpus& corpus, Index given,
                                       const FitOptions& options);

/// Adds the graph's size and pieces.
void summarise_graph(const ShapeGraph& graph, const Corpus& corpus, const FitOptions& options, Summary& summary);

/// PCA on x and y, for score_held_out; empty if nothing is held out. The corpus must still have its outlines.
[[nodiscard]] Baseline fit_xy_baseline(const Corpus& corpus, Index dimension, int threads);

/// Scores the model and two linear baselines on the same held-out shapes.
void score_held_out(const Model& model, const Baseline& xy, const Corpus& corpus, Fitting& fitting);

}  // namespace shrom
#pragma GCC visibility pop
