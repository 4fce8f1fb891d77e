#include <shrom/geometry/assembly.hpp>
#include <shrom/geometry/connector_tuning.hpp>
#include <shrom/geometry/srvf.hpp>

#include <algorithm>
#include <cassert>

namespace shrom::geometry {
namespace {

Point centre_of_contour(ShapeView shape, Index contour) {
  return centroid(ShapeView{shape.points, shape.offsets.subspan(contour, 2)});
}

/// How many steps of the loop the leg takes up.
double steps_in(const Splitter::Run& leg, const Loop& loop) {
  double steps = 0.0;
  for (Index i = leg.first; i < leg.first + leg.count; ++i) steps += loop.gaps[i % std::ssize(loop.gaps)];
  return steps;
}

/// From 0 to 1, how far a connector may be tuned. A leg of less than a step cannot be told from the outline beside it.
double tuning_weight(const Splitter::Connector& connector, const Loop& loop) {
  return std::clamp(steps_in(connector.out, loop) - 1, 0.0, 1.0);
}

/// The contour of the tour that a leg leads to.
Index contour_after(const Splitter::Run& leg, const Loop& loop) {
  return loop.bodies[(leg.first + leg.count) % std::ssize(loop.bodies)];
}

}  // namespace

Index ConnectorTuner::operator()(ShapeView shape, double size, SizeOf size_of, Loop& loop) {
  constexpr int most_rounds = 8;  // Bounds the time for a shape that does not settle.
  // In sizes of a mean body. The round that finds so small a miss still corrects it, so far less is left.
  constexpr double near_enough = 0.03;
  const Index n = std::ssize(loop.points);
  steps_.resize(n);
  for (Index i = 0; i < n; ++i) steps_[i] = loop.points[i + 1 < n ? i + 1 : 0] - loop.points[i];
  centres_.clear();
  for (Index c = 0; c < shape.bodies(); ++c) centres_.push_back(centre_of_contour(shape, c));

  for (int round = 0; round < most_rounds; ++round) {
    split_(steps_, loop.gaps, trial_);
    const double trial_size = size_of(trial_);
    const bool is_whole = trial_.bodies() == shape.bodies() && std::ssize(split_.connectors()) + 1 == shape.bodies();
    if (!is_whole || !(trial_size > 0.0)) break;
    // Both kinds of miss count by how far they can move a body, over the size of a mean one.
    const double body_size = trial_size / std::sqrt(shape.bodies());
    const double shift = correct_connectors(loop, trial_size / size) * static_cast<double>(shape.bodies());
    const double growth = correct_areas(shape, loop) * bounds(trial_.points).size().norm();
    if (std::max(shift, growth) < near_enough * body_size) break;
  }
  loop.points = steps_;
  integrate_closed(loop.points);
  return trial_.bodies();
}

double ConnectorTuner::correct_areas(ShapeView shape, const Loop& loop) {
  constexpr double most_growth = 0.3;  // In one round, so that a badly split trial cannot distort a body.
  growths_.assign(shape.bodies(), 0.0);
  double largest_miss = 0.0;
  for (const Splitter::Connector& connector : split_.connectors()) {
    for (const auto& [leg, body] : {std::pair(connector.out, connector.child), {connector.back, connector.parent}}) {
      const Index contour = contour_after(leg, loop);
      // Steps that grow by sqrt(ratio) restore the area.
      const double ratio = signed_area(shape.body(contour)) / signed_area(trial_.body(body));
      if (!(ratio > 0.0)) continue;
      growths_[contour] = tuning_weight(connector, loop) * std::clamp(std::sqrt(ratio) - 1, -most_growth, most_growth);
      largest_miss = std::max(largest_miss, std::abs(growths_[contour]));
    }
  }
  Point drift = Point::Zero();
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (loop.gaps[i] == 0.0) steps_[i] *= 1 + growths_[loop.bodies[i]];
    drift += steps_[i] / static_cast<double>(steps_.size());
  }
  for (Point& step : steps_) step -= drift;  // The loop stays closed.
  return largest_miss;
}

double ConnectorTuner::correct_connectors(const Loop& loop, double scale) {
  const auto centre_after = [&](const Splitter::Run& leg) { return centres_[contour_after(leg, loop)]; };
  const double length = perimeter(trial_);
  double largest_miss = 0.0;
  for (const Splitter::Connector& connector : split_.connectors()) {
    const Point wanted = scale * (centre_after(connector.out) - centre_after(connector.back));
    const Point found = centre_of_contour(trial_, connector.child) - centre_of_contour(trial_, connector.parent);
    const Point miss = tuning_weight(connector, loop) * (wanted - found);
    const Point gap = connector.gap + miss;
    const Point change = compress_gap(gap.norm(), length) * gap.normalized() - connector.vector;
    lengthen(connector.out, change, loop);
    lengthen(connector.back, -change, loop);
    largest_miss = std::max(largest_miss, miss.norm());
  }
  return largest_miss;
}

void ConnectorTuner::lengthen(const Splitter::Run& leg, const Point& change, const Loop& loop) {
  assert(leg.count > 0);
  const Point a_step = change / steps_in(leg, loop);
  const Index n = std::ssize(steps_);
  for (Index i = leg.first; i < leg.first + leg.count; ++i) steps_[i % n] += loop.gaps[i % n] * a_step;
}

}  // namespace shrom::geometry
