#pragma once

#include <shrom/codec.hpp>
#include <shrom/knn/edge_sampler.hpp>

#include "training/corpus.hpp"
#include "training/losses.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// The fuzzy neighbour graph over the training rows, or over a sample of them.
struct ShapeGraph {
  std::vector<Index> rows;  ///< The row of each vertex.
  knn::EdgeSampler edges;
  std::vector<float> reach;  ///< The distance from each vertex to its last neighbour, over the mean of those.
  Index pieces = 1;
};

[[nodiscard]] ShapeGraph build_graph(const MatrixViewF& features, const FitOptions& options,
                                     const Execution& execution);

/// The terms of the loss, in the order of their weights and of the history's columns. docs/extending.md adds one.
enum Term { reconstruction_term, graph_term, isometry_term, term_count };

/// The weight of each term, in a phase whose factor on the graph term is `ramp`.
[[nodiscard]] std::vector<double> term_weights(const FitOptions& options, double ramp);

/// Equation 5, and Equation 9 if the options ask for it, on one shard of a batch.
template <class T>
struct Objective {
  const CodecOf<T>& codec;
  const FitOptions& options;
  MatrixViewF inputs;       ///< The training rows, as the encoder reads them ...
  MatrixViewF features;     ///< ... and as they are.
  const ShapeGraph* graph;  ///< Null if no term needs it.
  GraphLossOptions graph_options{knn::fit_affinity(options.min_dist, options.spread), options.negatives,
                                 options.repulsion};

  /// Sets the terms whose weight is not 0 to a column with a loss for each of `count` samples.
  void operator()(Tape<T>& tape, core::Random& random, Index shard, Index count, std::span<const double> weights,
                  std::span<Var<T>> terms) const;
};

}  // namespace shrom
#pragma GCC visibility pop
