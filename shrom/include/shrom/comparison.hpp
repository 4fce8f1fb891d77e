#pragma once

// Distances, paths and means of shapes themselves, with no model.

#include <shrom/geometry/shape_space.hpp>
#include <shrom/representation.hpp>

namespace shrom {

/// Shapes as SRVFs, one a row, and the way back. Several bodies make one curve, connectors included.
struct Curves {
  Representation representation;
  Features features;

  /// Throws InputError, naming the shape, if one has no area, and unless the options ask for SRVFs.
  explicit Curves(const Shapes& shapes, const RepresentationOptions& options = {}, const Execution& execution = {});

  /// `count` outlines at equal steps along the geodesic from one shape to another, aligned to it. Position and size
  /// change evenly.
  [[nodiscard]] Shapes path(Index from, Index to, Index count, geometry::Align mode) const;

  /// The Karcher mean as one outline, at the shapes' mean position and size.
  [[nodiscard]] Shapes mean(geometry::Align mode, const Execution& execution = {}) const;
};

}  // namespace shrom
