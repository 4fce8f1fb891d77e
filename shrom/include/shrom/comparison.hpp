#pragma once

// Distances, paths and means of shapes themselves, with no model.

#include <shrom/geometry/shape_space.hpp>
#include <shrom/representation.hpp>

namespace shrom {

struct DistanceOptions {
  geometry::Align align = geometry::Align::none;  ///< What a distance is minimised over.
  RepresentationOptions curves;
};

[[nodiscard]] std::vector<Option> options_of(DistanceOptions& options);

/// Throws InputError if a matrix of so many distances is past the limit.
void check_distance_count(Index rows, Index columns);

/// Shapes as SRVFs, one a row, and the way back. Several bodies make one curve, connectors included.
struct Curves {
  Representation representation;
  Features features;
  bool y_down;  ///< As in the shapes, for the outlines that are made from them.

  /// Throws InputError, naming the shape, if one has no area, and unless the options ask for SRVFs.
  explicit Curves(const Shapes& shapes, const RepresentationOptions& options = {}, const Execution& execution = {});

  /// The distance between every two of the shapes, in radians.
  [[nodiscard]] MatrixF distances(geometry::Align mode, const Execution& execution = {}) const;
  /// From each of these to each of the others.
  [[nodiscard]] MatrixF distances_to(const Curves& others, geometry::Align mode, const Execution& execution = {}) const;

  /// `count` outlines at equal steps along the geodesic from one shape to another, aligned to it. Position and size
  /// change evenly.
  [[nodiscard]] Shapes path(Index from, Index to, Index count, geometry::Align mode) const;

  /// The Karcher mean as one outline, at the shapes' mean position and size.
  [[nodiscard]] Shapes mean(geometry::Align mode, const Execution& execution = {}) const;
};

}  // namespace shrom
