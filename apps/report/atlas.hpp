#pragma once

#include <shrom/clustering.hpp>

#include "colouring.hpp"

namespace shrom::report {

/// A corpus in a model's latent: what the map, in the page or as a figure, is drawn from.
class Atlas {
 public:
  /// Borrows both. Screens the shapes as the fit did, and clusters those that pass into `clusters` (0: as many as the
  /// silhouette chooses). Throws InputError if none passes.
  Atlas(const Model& fitted, const Shapes& corpus, Index cluster_count, const Execution& execution);

  /// Those that passed. The members below have one entry for each of these.
  [[nodiscard]] const Shapes& shapes() const { return passed_ ? *passed_ : given; }
  /// Whether some shape's code is within `reach` of this one.
  [[nodiscard]] bool has_data_near(const RowF& code) const;

  const Model& model;
  const Shapes& given;
  Screening screening;

  /// The codes. In one dimension a second column spreads them at random, so that they can be seen.
  MatrixF places;
  std::vector<Index> bodies;
  Clusters clusters;
  std::vector<Colouring> colourings;
  /// All shapes, in an order whose every beginning is spread evenly over the occupied part of the map.
  std::vector<Index> spread;
  /// The shapes to judge the model by: those that the fit held out if this is its corpus, and else a sample.
  Shapes judged;
  bool judged_held_out = false;

  RowF low;  ///< The box of the places that a map shows at first.
  RowF high;
  double reach = 0.0;

 private:
  void find_places();
  void find_colourings(int threads);
  void find_spread();
  void find_judged();

  std::optional<Shapes> passed_;  // Only if some did not pass.
};

/// The median of the shapes' width over height, within what a cell of a lattice can take.
[[nodiscard]] double typical_aspect(const Shapes& shapes);

}  // namespace shrom::report
