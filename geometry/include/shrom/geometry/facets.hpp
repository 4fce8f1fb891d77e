#pragma once

#include <shrom/geometry/shapes.hpp>

#include <memory>

namespace shrom::geometry {

struct ChainedFacets {
  Shape shape;                ///< The closed bodies, whole.
  std::optional<Axis> axis;   ///< The domain's, or the one that half profiles were found to have.
  std::vector<Outline> open;  ///< Chains that neither close nor end on the domain's lines.

  /// Throws InputError, saying where it ends, if a chain is open.
  void check_closed() const;
};

/// Joins the facets of a solver's interface into outlines. Facet i runs between ends[2 i] and ends[2 i + 1]; they come
/// in any order and direction, and their ends need only nearly meet. Lone slivers are dropped, and so are facets that
/// double along the edge of a cell.
///
/// Chains are closed along the domain's walls, and unfolded about its axis and mirrors if all facets lie to one side.
/// If the domain has no lines, a profile that meets y = 0 or x = 0 at right angles has that for its axis.
/// Throws InputError if a coordinate is not finite, or the facets lie in a heap rather than along curves.
[[nodiscard]] ChainedFacets chain_facets(OutlineView ends, const Domain& domain = {});

/// The same for a solver's time loop: once it has seen as many facets, it allocates nothing.
class FacetChainer {
 public:
  FacetChainer();
  FacetChainer(FacetChainer&&) noexcept;
  FacetChainer& operator=(FacetChainer&&) noexcept;
  ~FacetChainer();

  /// The result is valid until the next call.
  const ChainedFacets& operator()(OutlineView ends, const Domain& domain = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace shrom::geometry
