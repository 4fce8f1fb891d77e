// Each possible link gets the logarithm of its odds: how much likelier the two bodies are as one, than as one that
// vanishes and another that appears. The links of an interval are the assignment with the best odds.

#include "tracking/links.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

/// Bodies of the other frame that each is compared with. In a crowd, a body may so move twice the spacing.
constexpr Index candidates_a_body = 12;
/// Bodies of its own frame that show the flow around it.
constexpr Index neighbours_a_body = 8;

// How far a body may miss the place where it is expected.
constexpr double wobble = 0.1;    // Of its radius, since its centroid moves as it deforms.
constexpr double veering = 0.15;  // Of the way that it goes, if it keeps its course.
constexpr double turning = 0.5;   // Of the way that it goes, if it does not.
constexpr double wander = 0.3;    // Of its radius, if it goes nowhere in particular.

/// The density of a miss in the plane. It is Student's, whose long tails forgive a bounce or a kick:
///   1 / (2 pi scale^2 (1 + |miss|^2 / (2 scale^2))^2).
double miss_density(const Point& miss, double scale) {
  const double tail = 1 + miss.squaredNorm() / (2 * scale * scale);
  return 1 / (2 * std::numbers::pi * scale * scale * tail * tail);
}

/// From 0 for a disc to length 1 for a needle, at twice the angle of the long axis.
Point elongation_of(const Body& body) {
  const auto& c = body.moments.covariance;
  return Point(c(0, 0) - c(1, 1), 2 * c(0, 1)) / c.trace();
}

/// How much likelier the sizes and shapes of two bodies are if they are one, than if they are unrelated.
double likeness(const Body& a, const Body& b) {
  constexpr double usual_growth = 0.15;      // The change in the logarithm of one body's area, from frame to frame.
  constexpr double unrelated_growth = 1.0;   // The same between two unrelated bodies.
  constexpr double usual_stretch = 0.15;     // The change in one body's elongation.
  constexpr double unrelated_stretch = 0.4;  // The same between two unrelated bodies.
  // A Cauchy density of the growth, over a flat one that is as high as the peak for unrelated bodies.
  const double growth = std::log(b.moments.area / a.moments.area);
  const double size_odds = unrelated_growth / usual_growth / (1 + std::pow(growth / usual_growth, 2));
  const Point stretch = elongation_of(b) - elongation_of(a);
  return size_odds * std::sqrt(miss_density(stretch, usual_stretch) / miss_density(stretch, unrelated_stretch));
}

/// A body of the next frame that a body may become.
struct Candidate {
  Index body;            // Its number in the film.
  Point shift;           // From the one centroid to the other.
  double likeness;       // The odds from their sizes and shapes.
  double support = 0.0;  // The density of this shift, as the neighbours' own candidates have it.
};

/// What is known of a body before any is linked.
struct Prospects {
  std::vector<Index> neighbours;      // The nearest bodies of its own frame.
  double spacing = HUGE_VAL;          // The typical distance between the bodies around it.
  std::vector<Candidate> candidates;  // What it may become.
};

class Linker {
 public:
  Linker(const Tracks& film, const std::optional<Box>& view)
      : film_(film),
        view_(view),
        prospects_(film.bodies.size()),
        links_{std::vector(film.bodies.size(), unassigned), std::vector(film.bodies.size(), unassigned),
               std::vector<Point>(film.bodies.size(), Point::Zero()),
               std::vector<Point>(film.bodies.size(), Point::Zero())} {}

  /// Finds the candidates of a frame's bodies, in both directions so that no body of the next frame is overlooked.
  void survey(Index frame) {
    const BodyTree here = tree_of_centres(film_, frame);
    const BodyTree there = tree_of_centres(film_, frame + 1);
    for (Index i = first(frame); i < first(frame + 1); ++i) {
      Prospects& own = prospects_[i];
      own.neighbours = nearest(here, frame, centre(i), neighbours_a_body + 1);
      std::erase(own.neighbours, i);
      if (!own.neighbours.empty()) {
        own.spacing = (centre(own.neighbours.back()) - centre(i)).norm() / std::sqrt(own.neighbours.size());
      }
      for (const Index j : nearest(there, frame + 1, centre(i), candidates_a_body)) add_candidate(i, j);
    }
    for (Index j = first(frame + 1); j < first(frame + 2); ++j) {
      for (const Index i : nearest(here, frame, centre(j), candidates_a_body / 2)) add_candidate(i, j);
    }
    for (Index i = first(frame); i < first(frame + 1); ++i) find_support(i);
  }

  /// Links an interval afresh, in the light of the links on both sides of it.
  void link(Index frame) {
    std::vector<std::vector<Offer>> offers(first(frame + 1) - first(frame));
    for (Index i = first(frame); i < first(frame + 1); ++i) {
      for (const Candidate& candidate : prospects_[i].candidates) {
        const double odds = link_odds(i, candidate);
        if (odds > 1) offers[i - first(frame)].push_back({candidate.body - first(frame + 1), -std::log(odds)});
      }
    }
    const std::vector<Index> taken = assign_least_cost(offers, first(frame + 2) - first(frame + 1));
    std::fill(links_.previous.begin() + first(frame + 1), links_.previous.begin() + first(frame + 2), unassigned);
    for (Index i = first(frame); i < first(frame + 1); ++i) {
      const Index column = taken[i - first(frame)];
      links_.next[i] = column == unassigned ? unassigned : first(frame + 1) + column;
      if (column != unassigned) links_.previous[links_.next[i]] = i;
    }
  }

  /// Sets the flow on both sides of an interval from its links.
  void measure_flow(Index frame) {
    const BodyTree here = tree_of_centres(film_, frame);
    for (Index i = first(frame); i < first(frame + 1); ++i)
      links_.flow_after[i] = flow_among(prospects_[i].neighbours, i);
    for (Index j = first(frame + 1); j < first(frame + 2); ++j) {
      links_.flow_before[j] = flow_among(nearest(here, frame, centre(j), neighbours_a_body), j);
    }
  }

  [[nodiscard]] Links result() { return std::move(links_); }

 private:
  [[nodiscard]] Index first(Index frame) const { return film_.first_body[frame]; }
  [[nodiscard]] const Point& centre(Index body) const { return film_.bodies[body].moments.centre; }
  [[nodiscard]] double radius(Index body) const { return radius_of(film_.bodies[body]); }

  [[nodiscard]] std::vector<Index> nearest(const BodyTree& tree, Index frame, const Point& place, Index count) const {
    std::vector<Index> bodies = tree.nearest({place, place}, count);
    for (Index& body : bodies) body += first(frame);
    return bodies;
  }

  void add_candidate(Index i, Index j) {
    std::vector<Candidate>& candidates = prospects_[i].candidates;
    if (std::ranges::count(candidates, j, &Candidate::body) > 0) return;
    candidates.push_back({j, centre(j) - centre(i), likeness(film_.bodies[i], film_.bodies[j])});
  }

  /// Bodies in a flow move alike. So a shift is believed if each neighbour has a candidate that looks like itself, and
  /// lies at about that shift.
  void find_support(Index i) {
    Prospects& own = prospects_[i];
    for (Candidate& candidate : own.candidates) {
      for (const Index neighbour : own.neighbours) {
        const double scale = wobble * radius(i) + veering * candidate.shift.norm();
        double density = 0.0;
        double total = 0.0;
        for (const Candidate& other : prospects_[neighbour].candidates) {
          const double belief = other.likeness * other.likeness;
          total += belief;
          if (other.body != candidate.body) density += belief * miss_density(other.shift - candidate.shift, scale);
        }
        candidate.support += density / total / static_cast<double>(own.neighbours.size());
      }
    }
  }

  /// The median velocity of the linked bodies among these, if they are enough and near enough to show a flow.
  [[nodiscard]] Point flow_among(std::span<const Index> bodies, Index at) const {
    constexpr double reach = 20;  // In sums of the two radii. A body further off says little about the flow here.
    constexpr std::size_t least_bodies = 3;  // The median of fewer cannot outvote a wrong link.
    std::array<std::vector<double>, 2> components;
    for (const Index body : bodies) {
      if (links_.next[body] == unassigned) continue;
      if ((centre(body) - centre(at)).norm() > reach * (radius(at) + radius(body))) continue;
      const Point velocity = velocity_between(film_, body, links_.next[body]);
      for (const int axis : {0, 1}) components[axis].push_back(velocity[axis]);
    }
    if (components[0].size() < least_bodies) return Point::Zero();
    return {core::median(components[0]), core::median(components[1])};
  }

  /// The density of a shift, for a body that on one side of the interval moves by `expected` in as much time.
  /// It is a mixture, with about even shares: the body stays, flies on, turns, or goes with its neighbours.
  [[nodiscard]] double shift_density(Index i, const Candidate& candidate, const std::optional<Point>& expected) const {
    const double size = std::sqrt(radius(i) * radius(candidate.body));
    const Point& shift = candidate.shift;
    const double near = miss_density(shift, wander * size);
    if (!expected) {
      const double anywhere = miss_density(shift, std::max(size, std::min(prospects_[i].spacing, shift.norm())));
      constexpr double stays_share = 0.3;
      constexpr double anywhere_share = 0.3;
      constexpr double flow_share = 0.4;  // Without a velocity of its own, the neighbours are the best guide.
      return stays_share * near + anywhere_share * anywhere + flow_share * candidate.support;
    }
    const double stride = expected->norm();
    const double flies_on = miss_density(shift - *expected, wobble * size + veering * stride);
    const double turns = miss_density(shift, wander * size + turning * stride);
    constexpr double flies_on_share = 0.4;  // A body that moves most likely keeps its course, and seldom stops dead.
    constexpr double turns_share = 0.3;
    constexpr double stays_share = 0.1;
    constexpr double flow_share = 0.2;
    return flies_on_share * flies_on + turns_share * turns + stays_share * near + flow_share * candidate.support;
  }

  [[nodiscard]] bool is_out_of_view(const Point& place) const { return view_ && !view_->holds({place, place}); }

  /// odds = likeness * (density of the shift) / (density of bodies that appear), where the latter is
  /// turnover / (pi spacing^2).
  [[nodiscard]] double link_odds(Index i, const Candidate& candidate) const {
    const Index j = candidate.body;
    const Index frame = film_.bodies[i].frame;
    const double interval = film_.times[frame + 1] - film_.times[frame];
    std::optional<Point> arriving;
    std::optional<Point> leaving;
    if (links_.previous[i] != unassigned) arriving = interval * velocity_between(film_, links_.previous[i], i);
    if (links_.next[j] != unassigned) leaving = interval * velocity_between(film_, j, links_.next[j]);
    const double density = std::sqrt(shift_density(i, candidate, arriving) * shift_density(i, candidate, leaving));

    // New bodies appear at a share of the density of bodies, and far more often where one flies into or out of view.
    constexpr double inner_turnover = 0.2;
    constexpr double border_turnover = 1.0;
    const bool crosses_border =
        (arriving && is_out_of_view(centre(i) + *arriving)) || (leaving && is_out_of_view(centre(j) - *leaving));
    const double turnover = crosses_border ? border_turnover : inner_turnover;
    // A body without neighbours has room as far as it seems to go.
    constexpr double least_room = 10;  // In radii.
    const double widest = std::max(least_room * radius(i), crosses_border ? 0.0 : 2 * candidate.shift.norm());
    const double spacing = std::clamp(prospects_[i].spacing, radius(i), widest);
    const double odds = candidate.likeness * density * std::numbers::pi * spacing * spacing / turnover;

    // A sequence of single bodies is one thing, however it jumps.
    constexpr double least_lone_odds = 2.0;  // Any odds above 1 make the link.
    const bool alone = first(frame + 2) - first(frame) == 2;
    return alone && !crosses_border ? std::max(odds, least_lone_odds) : odds;
  }

  const Tracks& film_;                // The bodies.
  std::optional<Box> view_;           // What the camera saw, if known.
  std::vector<Prospects> prospects_;  // One for each body.
  Links links_;                       // The result so far.
};

template <class BoxOf>
BodyTree tree_of(const Tracks& film, Index frame, const BoxOf& box_of) {
  std::vector<Box> boxes;
  for (Index i = film.first_body[frame]; i < film.first_body[frame + 1]; ++i) boxes.push_back(box_of(film.bodies[i]));
  BodyTree tree;
  tree.build(boxes);
  return tree;
}

}  // namespace

Point velocity_between(const Tracks& film, Index from, Index to) {
  const Body& a = film.bodies[from];
  const Body& b = film.bodies[to];
  return (b.moments.centre - a.moments.centre) / (film.times[b.frame] - film.times[a.frame]);
}

BodyTree tree_of_boxes(const Tracks& film, Index frame) {
  return tree_of(film, frame, [](const Body& body) { return body.box; });
}

BodyTree tree_of_centres(const Tracks& film, Index frame) {
  return tree_of(film, frame, [](const Body& body) { return Box{body.moments.centre, body.moments.centre}; });
}

Links link_bodies(const Tracks& film, const std::optional<Box>& view, int threads) {
  const Index intervals = std::max<Index>(0, film.frames() - 1);
  Linker linker(film, view);
  core::parallel_for(intervals, threads, [&](Index frame) { linker.survey(frame); });
  // Velocities are carried forward through the film, and then back, and forward again.
  for (Index frame = 0; frame < intervals; ++frame) linker.link(frame);
  for (Index frame = intervals - 2; frame >= 0; --frame) linker.link(frame);
  for (Index frame = 1; frame < intervals; ++frame) linker.link(frame);
  core::parallel_for(intervals, threads, [&](Index frame) { linker.measure_flow(frame); });
  return linker.result();
}

}  // namespace shrom::geometry
