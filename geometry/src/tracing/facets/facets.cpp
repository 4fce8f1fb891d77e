#include <shrom/geometry/closing.hpp>
#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/facets.hpp>
#include <shrom/geometry/walls.hpp>

#include "tracing/facets/facet_links.hpp"

#include <algorithm>

namespace shrom::geometry {
namespace {

/// In cells: how near to an edge of the domain a chain must end. Its last facets may be lost in debris.
constexpr double reach_to_named_edge = 4.0;
/// The same for an axis that is only guessed.
constexpr double reach_to_guessed_axis = 0.5;

/// Whether a chain that ends on the line meets it at right angles, within 15 degrees, at either end.
bool meets_squarely(OutlineView chain, const Line& line, double cell) {
  constexpr double most_slope = 0.27;
  const auto is_square = [&](auto end, auto other_end) {
    const auto is_clear = [&](const Point& point) { return (point - *end).norm() > cell / 2; };
    const auto inner = std::find_if(end, other_end, is_clear);
    if (inner == other_end) return false;
    const Point step = *inner - *end;
    return std::abs(step.dot(line.direction)) <= most_slope * std::abs(step.dot(line.normal()));
  };
  return is_square(chain.begin(), chain.end()) || is_square(chain.rbegin(), chain.rend());
}

}  // namespace

void ChainedFacets::check_closed() const {
  if (open.empty()) return;
  const Point& from = open[0].front();
  const Point& to = open[0].back();
  refuse("its facets form an open surface, from (", from.x(), ", ", from.y(), ") to (", to.x(), ", ", to.y(),
         "); say what it ends on with option `axis`, option `mirror` or option `wall`, as in option `wall=x=0`");
}

struct FacetChainer::State {
  void find_edges(const Domain& domain);
  void guess_axis();
  void follow_chains();
  void add_open_chain();
  void tidy();
  [[nodiscard]] bool has_round_profile() const;
  void give_up_curves();
  void unfold();

  FacetLinks links;
  std::vector<Line> symmetries;  // The axis and the mirrors.
  std::vector<Line> halving;     // Those of them that all facets lie to the left of.
  std::vector<Line> edges;       // Those, and the walls.
  double landing_reach = 0.0;
  std::vector<bool> used;
  Outline chain;
  Shape curves;  // Chains from edge to edge.
  Shape kept;
  Untangler untangler;
  Closer closer;
  Cutter cutter;
  ChainedFacets result;
};

void FacetChainer::State::find_edges(const Domain& domain) {
  symmetries.clear();
  if (domain.axis) symmetries.push_back(*domain.axis);
  symmetries.insert(symmetries.end(), domain.mirrors.begin(), domain.mirrors.end());
  halving.clear();
  for (const Line& line : symmetries) {
    if (is_one_sided(links.ends(), line)) halving.push_back(facing(line, links.ends()));
  }
  if (!domain.has_lines()) guess_axis();
  landing_reach = domain.has_lines() ? reach_to_named_edge : reach_to_guessed_axis;
  edges = halving;
  for (const Line& wall : domain.walls) edges.push_back(facing(wall, links.ends()));
  closer.set_edges(edges);
}

/// The first of y = 0 and x = 0 that the facets touch and do not cross.
void FacetChainer::State::guess_axis() {
  constexpr double touching = 0.25;  // Cells.
  const Box box = bounds(links.ends());
  for (const int across : {1, 0}) {
    const Line line{{0, 0}, Point::Unit(1 - across)};
    if (std::min(std::abs(box.low[across]), std::abs(box.high[across])) > touching * links.cell()) continue;
    symmetries.push_back(line);
    halving.push_back(facing(line, links.ends()));
    return;
  }
}

void FacetChainer::State::follow_chains() {
  const OutlineView ends = links.ends();
  used.assign(ends.size() / 2, false);
  for (const bool is_open : {true, false}) {  // What is left after the open chains are loops.
    for (Index start = 0; start < std::ssize(ends); ++start) {
      if (used[start / 2] || (is_open && links.partner(start) != FacetLinks::unpaired)) continue;
      chain.clear();
      const Index last = links.follow(start, [&](Index e) {
        used[e / 2] = true;
        const Index partner = links.partner(e);
        chain.push_back(partner == FacetLinks::unpaired ? ends[e] : Point((ends[e] + ends[partner]) / 2));
      });
      if (is_open) {
        chain.push_back(ends[last]);
        add_open_chain();
      } else if (chain.size() >= 3) {
        result.shape.add_body(chain);
      }
    }
  }
}

void FacetChainer::State::add_open_chain() {
  if (chain.size() < 3) return;
  const auto is_near_edge = [&](const Point& end, double cells) {
    return closer.edge_at(end, cells * links.cell()).has_value();
  };
  if (!is_near_edge(chain.front(), landing_reach) || !is_near_edge(chain.back(), landing_reach)) {
    result.open.push_back(chain);
    return;
  }
  // Closing moves each end onto its edge. One that has far to go leaves a copy behind.
  if (!is_near_edge(chain.front(), 1)) chain.insert(chain.begin(), Point(chain.front()));
  if (!is_near_edge(chain.back(), 1)) chain.emplace_back(Point(chain.back()));
  curves.add_body(chain);
}

/// Facets in neighbouring cells may cross a little, and a solver leaves flotsam of less than a cell.
void FacetChainer::State::tidy() {
  constexpr double least_area = 0.5;  // Cells.
  double largest = 0.0;
  for (Index c = 0; c < result.shape.bodies(); ++c) {
    untangler.untangle(result.shape.body(c));
    largest = std::max(largest, std::abs(signed_area(result.shape.body(c))));
  }
  const double least = std::min(least_area * links.cell() * links.cell(), largest / 2);
  kept.clear();
  for (Index c = 0; c < result.shape.bodies(); ++c) {
    if (std::abs(signed_area(result.shape.body(c))) > least) kept.add_body(result.shape.body(c));
  }
  result.shape = kept;
}

/// Whether the longest curve meets the guessed axis as a body of revolution does. A drop on a wall does not.
bool FacetChainer::State::has_round_profile() const {
  OutlineView longest;
  for (Index c = 0; c < curves.bodies(); ++c) {
    if (curves.body(c).size() > longest.size()) longest = curves.body(c);
  }
  return !longest.empty() && meets_squarely(longest, halving[0], links.cell());
}

void FacetChainer::State::give_up_curves() {
  for (Index c = 0; c < curves.bodies(); ++c) result.open.emplace_back(curves.body(c).begin(), curves.body(c).end());
}

void FacetChainer::State::unfold() {
  for (const Line& line : halving) result.shape = cutter.unfold(result.shape, line);
}

FacetChainer::FacetChainer() : state_(std::make_unique<State>()) {}
FacetChainer::FacetChainer(FacetChainer&&) noexcept = default;
FacetChainer& FacetChainer::operator=(FacetChainer&&) noexcept = default;
FacetChainer::~FacetChainer() = default;

const ChainedFacets& FacetChainer::operator()(OutlineView ends, const Domain& domain) {
  State& s = *state_;
  s.result.shape.clear();
  s.result.open.clear();
  s.result.axis = domain.axis;
  s.curves.clear();
  s.links.set_facets(ends);
  if (s.links.ends().empty()) return s.result;

  s.find_edges(domain);
  s.links.link(s.edges, s.symmetries);
  s.follow_chains();
  const bool knows_edges = domain.has_lines() || s.has_round_profile();
  if (!knows_edges || !s.closer.close(s.curves, s.result.shape)) {
    s.give_up_curves();
    return s.result;
  }
  if (!domain.has_lines()) s.result.axis = s.symmetries[0];
  s.tidy();
  s.unfold();
  return s.result;
}

ChainedFacets chain_facets(OutlineView ends, const Domain& domain) { return FacetChainer()(ends, domain); }

}  // namespace shrom::geometry
