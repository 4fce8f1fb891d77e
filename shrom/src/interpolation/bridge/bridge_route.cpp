#include "interpolation/bridge/bridge_route.hpp"

#include <shrom/geometry_workspace.hpp>

namespace shrom {
namespace {

/// The covariance of the bridge's misses at two moments. What it misses at a frame is likely missed nearby too, and
/// less so the more the shape has changed. Time counts as a little change, for frames between which nothing happens.
double miss_covariance(double change, double lag) {
  constexpr double memory = 0.3;  // In radians.
  constexpr double change_an_interval = 0.03;
  return std::exp(-std::hypot(change, change_an_interval * lag) / memory);
}

/// The steps and gaps of a curve's mirror image, with x (axis 0) or y reversed. The seam of a curve that is symmetric
/// so lies on the x axis.
RowF mirrored_steps(const RowF& steps, Index points, int axis) {
  RowF image(steps.size());
  for (Index i = 0; i < points; ++i) {
    const Index twin = ((axis == 0 ? points / 2 : 0) + points - 1 - i) % points;
    image[2 * i + axis] = steps[2 * twin + axis];
    image[2 * i + 1 - axis] = -steps[2 * twin + 1 - axis];
    if (steps.size() > 2 * points) image[2 * points + i] = steps[2 * points + twin];
  }
  return image;
}

}  // namespace

bool suits_one_curve(const Representation& representation, ShapeView group) {
  constexpr Index points_a_body = 20;  // With its connector.
  constexpr Index least_room = 3;      // Two drops and a satellite, as after a pinch-off.
  const Index room =
      representation.marks_gaps() ? std::max(least_room, representation.options.points / points_a_body) : 1;
  if (group.bodies() > room) return false;
  for (Index b = 0; b < group.bodies(); ++b) {
    if (geometry::signed_area(group.body(b)) < 0.0) return false;
  }
  return true;
}

BridgeRoute::BridgeRoute(const Bridge& bridge, const Representation& representation, const Keyframes& keyframes,
                         double pixel)
    : bridge_(bridge),
      representation_(representation),
      curves_(representation.default_chart()),
      ends_(2, representation.width()),
      misses_(2, representation.width()),
      inputs_(4, bridge.chart.input_width()) {
  read_frames(keyframes, pixel);
  measure_misses();
  find_mirrors();
}

/// Turns the two frames, and any usable one beyond each, into the bridge's input.
void BridgeRoute::read_frames(const Keyframes& keyframes, double pixel) {
  const Shape& start = keyframes.start();
  const Shape& end = keyframes.end();
  thread_local GeometryWorkspace workspace;
  const Pose start_pose = representation_.to_features(start, row_span(ends_, 0), workspace, pixel);
  const Pose end_pose = representation_.to_features(end, row_span(ends_, 1), workspace, pixel);
  turn_ = {start, start_pose.angle, end, end_pose.angle};
  for (const Index side : {0, 1}) {
    bridge_.chart.to_input(row_span(ends_, side), row_span(inputs_, side));
    const Index beyond = keyframes.first + (side == 0 ? -1 : 2);
    const bool exists = beyond >= 0 && beyond < keyframes.size();
    if (!exists || !suits_one_curve(representation_, keyframes.shapes[beyond])) continue;
    RowF features(representation_.width());
    representation_.to_features(keyframes.shapes[beyond], row_span(features, 0), workspace, pixel);
    bridge_.chart.to_input(row_span(features, 0), row_span(inputs_, 2 + side));
    lags_[side] = std::abs(keyframes.times[beyond] - static_cast<double>(side));
  }
}

/// Asks the bridge for the two frames themselves, and sees how far off it is.
void BridgeRoute::measure_misses() {
  thread_local Tape<float> tape;
  drawn_ = bridge_(frames(), std::array{0.0, 1.0}, tape);
  for (const Index k : {0, 1}) misses_.row(k) = steps_of(row_span(ends_, k)) - steps_of(row_span(drawn_, k));
  change_ = (drawn_.row(1) - drawn_.row(0)).norm();

  // familiarity = min(1, headroom / (1 + (miss / miss_scale)^4))
  constexpr double miss_scale = 0.25;  // Of the outline's size. The bridge misses shapes that it knows by far less.
  constexpr double headroom = 1.1;     // So that a small miss costs nothing at all.
  const MatrixF curves = to_inputs(curves_, ends_, 1);
  const double miss = (to_inputs(curves_, drawn_, 1) - curves).norm() / curves.norm();
  familiarity_ = std::isfinite(miss) ? std::min(1.0, headroom / (1 + std::pow(miss / miss_scale, 4))) : 0.0;
}

void BridgeRoute::find_mirrors() {
  constexpr float tolerance = 0.2F;  // In radians. That is the noise of a camera, and no feature of the shape.
  if (curves_.kind != ChartKind::outline) return;
  for (const int axis : {0, 1}) {
    const auto is_symmetric = [&](Index k) {
      const RowF steps = steps_of(row_span(ends_, k));
      return (steps - mirrored_steps(steps, representation_.options.points, axis)).norm() < tolerance * steps.norm();
    };
    if (is_symmetric(0) && is_symmetric(1)) mirrors_.push_back(axis);
  }
}

BridgeFrames BridgeRoute::frames() const {
  const auto beyond = [&](Index side) {
    return lags_[side] > 0.0 ? BridgeFrames::Beyond{row_span(inputs_, 2 + side), lags_[side]} : BridgeFrames::Beyond();
  };
  return {row_span(inputs_, 0), row_span(inputs_, 1), beyond(0), beyond(1)};
}

RowF BridgeRoute::steps_of(std::span<const float> features) const {
  RowF steps(curves_.width);
  curves_.to_output(features, row_span(steps, 0));
  return steps;
}

Shape BridgeRoute::operator()(double fraction) const {
  thread_local Tape<float> tape;
  const MatrixF answer = bridge_(frames(), std::array{fraction}, tape);

  // The misses are a Gaussian process, which is known at both ends. With the covariance r between the ends, and k and
  // k' of this moment with one end and the other, the first end's miss counts (k - r k') / (1 - r^2).
  const double between_ends = miss_covariance(change_, 1);
  const double with_start = miss_covariance((answer - drawn_.row(0)).norm(), fraction);
  const double with_end = miss_covariance((answer - drawn_.row(1)).norm(), 1 - fraction);
  const auto share = [&](double own, double other) {
    return static_cast<float>((own - between_ends * other) / (1 - between_ends * between_ends));
  };
  RowF steps = steps_of(row_span(answer, 0)) + share(with_start, with_end) * misses_.row(0) +
               share(with_end, with_start) * misses_.row(1);

  // Between symmetric frames, whatever the bridge adds that is not symmetric is its own noise.
  const auto part = static_cast<float>(fraction);
  const RowF straight = (1 - part) * steps_of(row_span(ends_, 0)) + part * steps_of(row_span(ends_, 1));
  for (const int axis : mirrors_) {
    const RowF added = steps - straight;
    steps = straight + (added + mirrored_steps(added, representation_.options.points, axis)) / 2;
  }

  thread_local GeometryWorkspace workspace;
  const Var<float> features = curves_.to_features(tape.constant(steps));
  return representation_.to_free_shape(features.value.span(0), {.angle = turn_(fraction)}, workspace);
}

}  // namespace shrom
