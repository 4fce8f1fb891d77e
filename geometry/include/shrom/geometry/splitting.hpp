#pragma once

#include <shrom/geometry/outline.hpp>

#include <optional>

namespace shrom::geometry {

/// The inverse of the continuous assembly. It also copes with the blurred steps and gaps that a decoder returns.
/// The report repeats it in apps/report/web/splitting.js; `./run test browser` checks that the two agree.
class Splitter {
 public:
  /// A decoder blurs, so only a step with a gap fraction above this starts a leg.
  static constexpr double mostly_gap = 0.5;
  /// A smaller fraction between steps that have none at all is a short leg too, unless it is as small as rounding.
  static constexpr double least_sharp_gap = 1e-6;
  /// A blurred leg ends where its gap fractions fall below this, and cannot be told from the decoder's noise.
  static constexpr double faded_gap = 0.04;
  /// What any pair of legs gains, as a share of the loop's length. It lets short legs pair though their ends miss.
  static constexpr double pairing_bonus = 0.05;
  /// A leg's steps are weighted by this power of their gap fractions, so that the purest of them decide its direction.
  static constexpr int purity_power = 6;
  /// A leg of so many steps has one that is all connector, so its highest gap fractions are taken to stand for 1.
  static constexpr double long_leg = 2.0;
  /// A step with a gap fraction above this is taken out along its own direction, since next to none of it is outline.
  static constexpr double nearly_all_gap = 0.9;
  /// Less outline than this, in steps, has no reliable direction, and is merged into the next edge.
  static constexpr double shortest_edge = 0.3;
  /// A body of fewer points encloses nothing, and is left out.
  static constexpr Index least_points = 3;

  /// A run of steps, which may pass the end of the loop.
  struct Run {
    Index first;  ///< The first step.
    Index count;  ///< The number of steps.
  };

  /// A connector that was taken out.
  struct Connector {
    Run out;       ///< The leg from the parent to the child.
    Run back;      ///< The leg that returns.
    Index parent;  ///< The body of the result that it leaves, provided that none was too small to keep.
    Index child;   ///< The body that it leads to, likewise.
    Point vector;  ///< From parent to child, compressed as the loop has it.
    Point gap;     ///< The gap that this vector stands for.
  };

  /// Finds the connectors in `gaps` (one fraction a step, or empty for none), pairs their legs, takes them out,
  /// closes each body by itself, and moves the bodies apart by the gaps that the connectors stood for.
  /// The shape is placed anywhere, in the units of the steps. Its bodies are in the order of the loop.
  void operator()(std::span<const Point> steps, std::span<const double> gaps, Shape& shape);

  /// Those of the last shape.
  [[nodiscard]] std::span<const Connector> connectors() const { return connectors_; }

 private:
  /// One crossing of a gap: a run of steps, which may pass the end of the loop.
  struct Leg {
    Index first = 0;                     // The first step.
    Index count = 0;                     // The number of steps.
    bool is_exact = false;               // Whether its gaps are as sharp as sampling left them.
    Index middle = 0;                    // The first step that belongs to the body after the leg.
    Point displacement = Point::Zero();  // The sum of its steps, without their part that is outline.
    Point start = Point::Zero();         // Where it begins on the closed loop.
    Point end = Point::Zero();           // Where it ends.
    Index partner = -1;                  // The leg that retraces it, or -1.
    Index body = 0;                      // The body that it leaves.
    Index vertex = 0;                    // The point of that body at which it leaves.
  };

  [[nodiscard]] static std::optional<Leg> exact_leg(std::span<const double> gaps, Index inside);
  void find_legs(std::span<const double> gaps);
  void pair_legs(std::span<const Point> steps);
  void score_pairings(double loop_length);
  void drop_unpaired_legs();
  void pair_range(Index begin, Index end);
  void take_out(Leg& leg, std::span<const double> gaps);
  void gather_body(Index after_leg, Shape& shape);
  void place_bodies(Shape& shape);

  std::vector<Leg> legs_;              // In the order of the loop.
  std::vector<Connector> connectors_;  // One for each body but the first.
  Outline steps_;               // The loop's points while legs are paired, and then its steps without the connectors.
  std::vector<double> solid_;   // The fraction of each step that is outline.
  std::vector<double> gains_;   // Entry (i, j) is the best total gain of pairs among the legs from i up to j.
  std::vector<Index> choices_;  // Entry (i, j) is the partner of leg i in that pairing, or -1.
  std::vector<Index> entries_;  // For each body, the leg that first leads into it.
};

}  // namespace shrom::geometry
