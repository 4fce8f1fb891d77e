#include "interpolation/group/turn.hpp"

#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry/pose.hpp>

#include <algorithm>
#include <numbers>

namespace shrom {

Turn::Turn(geometry::ShapeView start, double start_angle, geometry::ShapeView end, double end_angle)
    : start_angle_(start_angle),
      end_angle_(end_angle),
      turn_(std::remainder(end_angle - start_angle, 2 * std::numbers::pi)) {
  if (turn_ == 0.0) return;
  // A turn has to be paid for by laying the first frame on the second so much better.
  constexpr double cost_a_radian = 0.05;
  constexpr int most_folds = 8;  // The highest order of rotational symmetry that is tried.
  const auto cost_of = [&](double turn) {
    geometry::Shape turned(start);
    geometry::transform(turned.points, centroid(start), std::sqrt(area(end) / area(start)), turn, centroid(end));
    return 1 - iou(turned, end) + cost_a_radian * std::abs(turn);
  };
  std::vector<double> turns{0.0};
  for (int folds = 1; folds <= most_folds; ++folds)
    turns.push_back(std::remainder(turn_, 2 * std::numbers::pi / folds));
  std::vector<double> costs(turns.size());
  std::ranges::transform(turns, costs.begin(), cost_of);
  turn_ = turns[std::ranges::min_element(costs) - costs.begin()];
}

}  // namespace shrom
