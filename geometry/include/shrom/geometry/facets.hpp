#pragma once

#include <shrom/geometry/shapes.hpp>

namespace shrom::geometry {

struct ChainedFacets {
  Shape shape;                ///< The closed bodies.
  std::optional<Axis> axis;   ///< What half profiles were mirrored about: y = 0, or else x = 0.
  std::vector<Outline> open;  ///< Chains that neither close nor end on the axis.
};

/// Joins the facets of a solver's interface into outlines. Facet i runs between ends[2 i] and ends[2 i + 1]; they come
/// in any order and direction, and their ends need only nearly meet. A chain with both ends on an axis that all facets
/// lie to one side of is mirrored. Lone slivers are dropped.
/// Throws InputError if a coordinate is not finite, or the facets lie in a heap rather than along curves.
[[nodiscard]] ChainedFacets chain_facets(OutlineView ends);

}  // namespace shrom::geometry
