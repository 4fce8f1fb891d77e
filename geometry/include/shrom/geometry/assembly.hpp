#pragma once

#include <shrom/geometry/joins.hpp>
#include <shrom/geometry/tour.hpp>

namespace shrom::geometry {

/// The gap at which compression sets in, as a fraction of the bodies' total perimeter.
inline constexpr double gap_knee = 0.10;

/// expand_gap takes no connector for longer than this many knees, so that a wild decoding cannot overflow the sinh.
inline constexpr double longest_connector = 16.0;

/// The length of the connector that stands for a gap, between bodies whose perimeters sum to `perimeter`. A short
/// gap keeps its length; a long one grows with its logarithm.
///   connector = knee asinh(gap / knee), where knee = gap_knee perimeter.
[[nodiscard]] double compress_gap(double gap, double perimeter);
/// The inverse.
[[nodiscard]] double expand_gap(double connector, double perimeter);

/// Makes one tour of the bodies of a cleaned shape. Results are valid until the next call.
class Assembler {
 public:
  /// A direction that no shape favours. Along an axis, a hole's connector would meet that of a satellite.
  [[nodiscard]] static Point oblique() { return {-0.6, 0.8}; }

  /// Every body, joined to the others at nearest points by connectors that are walked out and back. A neck that
  /// thins to nothing and a gap that opens from nothing give the same tour, so it is continuous through pinch-off
  /// and coalescence. docs/method.md gives the shares.
  /// A hole is one more body, which is walked clockwise. Every connector to the hole of an even ring is equally short,
  /// so the tie is broken in the direction `lean`, a unit vector or zero.
  const Tour& continuous(ShapeView shape, const Point& lean = oblique());

  /// The paper's rule, for a loop of `count` points: the two largest bodies, left to right, with half the points
  /// each, starting and ending where they face each other. Each leg of the connector is a single step.
  const Tour& paper(ShapeView shape, Index count);

 private:
  void find_joins(ShapeView shape, const Point& lean);
  void lean_holes(ShapeView shape, const Point& lean);
  void weigh_bodies(ShapeView shape);
  void visit(ShapeView shape, Index body, double entry, const Point& offset);
  void walk(ShapeView shape, Index body, double from, double to, const Point& offset, double weight);

  Joiner joiner_;
  Shape leaning_;                // The shape with its holes moved in the direction `lean`.
  std::vector<Join> joins_;      // The spanning tree of the bodies.
  std::vector<double> weights_;  // Each body's share of the parameter, for a unit of length.
  double perimeter_ = 0.0;       // Of all bodies together.
  Tour tour_;                    // The result.
};

}  // namespace shrom::geometry
