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

/// Equation 5, and Equation 9 if the options ask for it, on one shard of a batch.
template <class T>
struct Objective {
  enum Term { reconstruction, graph_term, isometry };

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
