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
/// Those of a representation that make a difference to Curves.
[[nodiscard]] std::vector<Option> curve_options(RepresentationOptions& options);

/// As the option `align` spells it.
[[nodiscard]] std::string_view name_of(geometry::Align mode);

/// Throws InputError if a matrix of so many distances is past the limit.
void check_distance_count(Index rows, Index columns);

/// Shapes as SRVFs, one a row, and the way back. Several bodies make one curve, connectors included.
struct Curves {
  Representation representation;
  Features features;
  bool y_down;     ///< As in the shapes, for the outlines that are made from them.
  bool has_lines;  ///< Whether the shapes have an axis, a mirror or a wall, which gives them a direction.

  /// Throws InputError, naming the shape, if one has no area, and unless the options ask for SRVFs.
  explicit Curves(const Shapes& shapes, const RepresentationOptions& options = {}, const Execution& execution = {});

  /// The distance between every two of the shapes, in radians.
  [[nodiscard]] MatrixF distances(geometry::Align mode, const Execution& execution = {}) const;
  /// From each of these to each of the others.
  [[nodiscard]] MatrixF distances_to(const Curves& others, geometry::Align mode, const Execution& execution = {}) const;

  /// `count` outlines at equal steps along the geodesic from one shape to another, aligned to it. Position and size
  /// change evenly.
  [[nodiscard]] Shapes path(Index from, Index to, Index count, geometry::Align mode) const;

  /// None for shapes that have a direction, as drops and airfoils do. Rigid for shapes that lie any way round, as cells
  /// do, whose mean would else be a circle.
  [[nodiscard]] geometry::Align needed_alignment() const;

  /// The Karcher mean as one outline, at the shapes' mean position and size. It does not depend on their order.
  [[nodiscard]] Shapes mean(geometry::Align mode, const Execution& execution = {}) const;
  /// The same under needed_alignment().
  [[nodiscard]] Shapes mean() const { return mean(needed_alignment()); }
  /// The SRVF of that mean. If shapes without a direction are turned, it is longest along x.
  [[nodiscard]] RowF mean_srvf(geometry::Align mode, const Execution& execution = {}) const;
  /// The mean position and size of the listed shapes.
  [[nodiscard]] Pose mean_pose(std::span<const Index> rows) const;

  /// One outline for each row of `srvfs`.
  [[nodiscard]] Shapes outlines(const MatrixViewF& srvfs, std::span<const Pose> poses) const;
};

}  // namespace shrom
