#pragma once

// Nearest neighbours by elastic distance. That is too slow to measure for all pairs, so two cheap likenesses each
// propose some, and only those are measured.

#include <shrom/core/execution.hpp>
#include <shrom/core/matrix.hpp>
#include <shrom/knn/vp_tree.hpp>

#include <span>
#include <vector>

#pragma GCC visibility push(hidden)
namespace shrom {

/// Closed curves, one a row, in the three forms in which they are compared.
struct ElasticCurves {
  MatrixF fine;    ///< The SRVF that elastic distances are measured on.
  MatrixF coarse;  ///< An SRVF of the overall form, for rigid distances.
  MatrixF chords;  ///< How long the chords across arcs of several lengths are, wherever they lie on the curve.

  /// From SRVFs of any number of points. Throws InputError if one has no length.
  explicit ElasticCurves(const MatrixViewF& srvfs, int threads = 1);

  [[nodiscard]] Index size() const { return fine.rows(); }
};

struct ElasticNeighbour {
  float distance;  ///< In radians.
  Index index;

  auto operator<=>(const ElasticNeighbour&) const = default;
};

/// A few dozen of the `curves` that are likely to be nearest to the one in `query`, by rising elastic distance.
[[nodiscard]] std::vector<ElasticNeighbour> elastic_neighbours_of(const ElasticCurves& query,
                                                                  const ElasticCurves& curves);

/// The most that elastic_neighbours can be asked for. Beyond that, the cheap likenesses miss too many.
inline constexpr Index most_elastic_neighbours = 15;

/// The k nearest of each curve, as knn::nearest_neighbours gives them, among the pairs that either curve proposes.
[[nodiscard]] knn::Neighbours elastic_neighbours(const ElasticCurves& curves, Index k, const Execution& execution);

}  // namespace shrom
#pragma GCC visibility pop
