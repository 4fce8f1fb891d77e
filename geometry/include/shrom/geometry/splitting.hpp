#pragma once

#include <shrom/geometry/outline.hpp>

#include <optional>

namespace shrom::geometry {

/// The inverse of the continuous assembly. It also copes with the blurred steps and gaps that a decoder returns.
/// The report repeats it in apps/report/web/splitting.js; `./run test browser` checks that the two agree.
class Splitter {
 public:
  /// A run of steps, which may pass the end of the loop.
  struct Run {
    Index first;
    Index count;
  };

  /// A connector that was taken out.
  struct Connector {
    Run out;
    Run back;
    Index parent;  ///< The bodies of the result that it runs between, provided that none was too small to keep.
    Index child;
    Point vector;  ///< As long as the loop has it.
    Point gap;     ///< As long as it stands for.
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
    Index first = 0;
    Index count = 0;
    bool is_exact = false;               // Whether its gaps are as sharp as sampling left them.
    Index middle = 0;                    // The first step that belongs to the body after the leg.
    Point displacement = Point::Zero();  // Of the connector alone.
    Point start = Point::Zero();
    Point end = Point::Zero();
    Index partner = -1;
    Index body = 0;    // The body that the leg leaves ...
    Index vertex = 0;  // ... and the point of it.
  };

  [[nodiscard]] static std::optional<Leg> exact_leg(std::span<const double> gaps, Index inside);
  void find_legs(std::span<const double> gaps);
  void pair_legs(std::span<const Point> steps);
  void pair_range(Index begin, Index end);
  void take_out(Leg& leg, std::span<const double> gaps);
  void gather_body(Index after_leg, Shape& shape);
  void place_bodies(Shape& shape);

  std::vector<Leg> legs_;
  std::vector<Connector> connectors_;
  Outline steps_;
  std::vector<double> solid_;  // The fraction of each step that is outline.
  std::vector<double> gains_;
  std::vector<Index> choices_;
  std::vector<Index> entries_;  // For each body, the leg that first leads into it.
};

}  // namespace shrom::geometry
