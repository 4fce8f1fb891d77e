#pragma once

// The figures and remarks with which a fit describes its data.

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

}  // namespace shrom
#pragma GCC visibility pop
