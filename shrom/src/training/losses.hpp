#pragma once

// The terms of the objective that are SHROM's own. Equations are those of docs/method.md.

#include <shrom/chart.hpp>
#include <shrom/core/random.hpp>
#include <shrom/knn/fuzzy_graph.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// A column with the outline loss of each row of a network's output in a standardised outline chart. The rows of
/// `truth` hold 2N steps, which enclose a unit area and are in units of 1 / N, and then any gap fractions. They are
/// used up.
template <class T>
Var<T> outline_loss(const Chart<T>& chart, Var<T> output, Var<T> truth, const OutlineWeights& weights);

struct GraphLossOptions {
  knn::Affinity affinity;  ///< The a and b of Equation 6.
  Index negatives = 5;     ///< Non-edges for each edge. More makes the repulsion less noisy.
  double repulsion = 1.0;  ///< Their weight together. More pushes unlike shapes further apart.
};

/// A column with each edge's part of Equation 7. The first half of the rows of z are the edges' heads, and the
/// second half their tails. Negatives are drawn from the other edges' ends.
template <class T>
Var<T> graph_loss(Var<T> z, const GraphLossOptions& options, core::Random& random);

/// A column with the penalty of Equation 9 at each point, given the columns of the Jacobian there.
template <class T>
Var<T> isometry_loss(std::span<const Var<T>> tangents);

}  // namespace shrom
#pragma GCC visibility pop
