#include "interpolation/group/group_path.hpp"

#include <shrom/geometry/pose.hpp>
#include <shrom/geometry/smoothing.hpp>
#include <shrom/geometry_workspace.hpp>

namespace shrom {

using geometry::Point;
using geometry::Shape;

GroupPath::GroupPath(const geometry::Shapes& film, const Keyframes& keyframes, const Gauge& gauge, Proposal proposal)
    : gauge_(gauge),
      proposal_(std::move(proposal)),
      confinement_(film, keyframes),
      first_(keyframes.first),
      pixel_(film.pixel_size.value_or(0.0)) {
  placements_ = place_keyframes(keyframes, {pixel_, !confinement_.wetted().empty(), confinement_.is_held()});
  follow_mass(keyframes);
  follow_placements(keyframes);
  prepare_blend(keyframes);
  time_the_shape(keyframes);
}

void GroupPath::follow_mass(const Keyframes& keyframes) {
  if (!gauge_.axis && !proposal_) return;
  Matrix centres(keyframes.size(), 2);
  Matrix amounts(keyframes.size(), 1);
  for (Index k = 0; k < keyframes.size(); ++k) {
    const geometry::Mass mass = gauge_(keyframes.shapes[k]);
    centres.block<1, 2>(k, 0) = mass.centre;
    amounts(k, 0) = mass.amount;
  }
  mass_centre_ = {keyframes, centres};
  amount_ = core::monotone_spline(keyframes.times, amounts);
}

void GroupPath::follow_placements(const Keyframes& keyframes) {
  Matrix centres(keyframes.size(), 2);
  Matrix angles(keyframes.size(), 1);
  for (Index k = 0; k < keyframes.size(); ++k) {
    centres.row(k) = placements_[k].centre;
    angles(k, 0) = placements_[k].angle;
  }
  centre_ = {keyframes, centres};
  if (angles.minCoeff() < angles.maxCoeff()) turning_ = {keyframes, angles, 1.0};
}

void GroupPath::prepare_blend(const Keyframes& keyframes) {
  const Shape start = placements_[first_].to_reference(keyframes.start());
  const Shape end = placements_[first_ + 1].to_reference(keyframes.end());
  geometry::Box box = geometry::bounds(start.points).with(geometry::bounds(end.points));
  if (proposal_) {
    // A proposal may reach beyond both frames, and most so in the middle.
    KeyRow halfway = KeyRow::Zero(keyframes.size());
    halfway.segment(first_, 2).setConstant(0.5);
    box = box.with(geometry::bounds(placement_at(0.5, halfway).to_reference(proposed(0.5)).points));
  }
  std::vector<Shape> references;
  for (Index k = 0; k < keyframes.size(); ++k) {
    references.push_back(placements_[k].to_reference(confinement_.extend(keyframes.shapes[k])));
  }
  blend_ = {std::move(references), first_, blend_grid(start, end, box, pixel_)};
}

/// The stretch and the blend share one timing, for what the one overdoes the other takes back.
void GroupPath::time_the_shape(const Keyframes& keyframes) {
  constexpr Index probes = 48;   // Points at which the distance fields are read, half of them on each frame.
  constexpr double modes = 1.5;  // Of deformation, that are at work at once.
  const Shape start = placements_[first_].to_reference(keyframes.start());
  const Shape end = placements_[first_ + 1].to_reference(keyframes.end());
  geometry::Outline points;
  for (const Shape* frame : {&start, &end}) {
    for (Index i = 0; i < probes / 2; ++i)
      points.push_back(frame->points[i * std::ssize(frame->points) / (probes / 2)]);
  }
  // All columns are in the units of the outline's root mean square motion, over its size.
  constexpr double lever = 0.3;  // How far a disc's outline moves under a unit of stretch.
  const double size = std::sqrt(area_moments(start).area);
  Matrix values(keyframes.size(), probes + 4);
  values.leftCols(probes) = blend_.distances_at(points) / (size * std::sqrt(probes));
  for (Index k = 0; k < keyframes.size(); ++k)
    values.row(k).tail(4) = lever * placements_[k].stretch.reshaped().transpose();
  timing_ = {keyframes, values, modes};
  // Distances do not tell when a neck breaks or two drops touch, however regular they are.
  constexpr double of_an_event = 0.016;
  uncertainty_ = std::max(timing_.uncertainty(), start.bodies() != end.bodies() ? of_an_event : 0.0);
}

Placement GroupPath::placement_at(double fraction, const KeyRow& weights) const {
  Placement placement{.stretch = Placement::Linear::Zero(), .angle = placements_[first_].angle};
  for (Index k = 0; k < weights.size(); ++k) {
    placement.centre += weights[k] * placements_[k].centre;
    placement.stretch += weights[k] * placements_[k].stretch;
  }
  // On a wall, the centre has to keep step with the stretch.
  if (confinement_.wetted().empty()) placement.centre = centre_(fraction);
  const KeyRow turns = turning_.weights(fraction);
  for (Index k = 0; k < turns.size(); ++k)
    placement.angle += turns[k] * (placements_[k].angle - placements_[first_].angle);
  return placement;
}

/// The proposal where the group is, at its size, and on its wall.
Shape GroupPath::proposed(double fraction) const {
  Shape shape = proposal_(fraction);
  const geometry::Mass mass = gauge_(shape);
  if (!(mass.amount > 0.0)) return {};
  geometry::transform(shape.points, mass.centre, amount_(fraction)[0] / mass.amount, 0.0, mass_centre_(fraction));
  for (const geometry::Line& wall : confinement_.wetted()) {
    const Point lowest = std::ranges::min(shape.points, {}, [&](const Point& point) { return wall.height(point); });
    for (Point& point : shape.points) point -= wall.height(lowest) * wall.normal();
  }
  return shape;
}

/// The jags of pixels belong to the place, and do not travel with a body. So a moving one sheds them between frames.
Shape GroupPath::smoothed(Shape shape, double fraction) const {
  const double travel = (placements_[first_ + 1].centre - placements_[first_].centre).norm();
  const double sigma = std::min(pixel_, std::min(fraction, 1 - fraction) * travel);
  if (sigma < pixel_ / 4 || pixel_ == 0.0) return shape;
  return geometry::Smoother()(shape, sigma);
}

/// A blend does not keep the volume by itself.
Shape GroupPath::with_volume(Shape shape, double fraction) const {
  const geometry::Mass mass = gauge_(shape);
  const Point pivot = confinement_.pivot(mass.centre);
  if (mass.amount > 0.0) geometry::transform(shape.points, pivot, amount_(fraction)[0] / mass.amount, 0.0, pivot);
  return confinement_.confine(std::move(shape));
}

Shape GroupPath::operator()(double fraction, double weight) const {
  const KeyRow weights = timing_.weights(fraction);
  const Placement placement = placement_at(fraction, weights);
  MatrixF field = blend_.field(weights);

  // A proposal has fewer points than the frames, so it comes in only once their detail has faded.
  constexpr double onset = 0.02;
  constexpr double roughness = 0.03;  // Of its side on a wall, for a shape of unit size.
  weight *= std::min(1.0, std::min(fraction, 1 - fraction) / onset);
  Shape proposal = weight > 0.0 ? proposed(fraction) : Shape();
  if (proposal.bodies() > 0) {
    proposal = confinement_.extend(std::move(proposal), roughness * amount_(fraction)[0]);
    const MatrixF proposed_field = blend_.field_of(placement.to_reference(std::move(proposal)));
    field += static_cast<float>(weight) * (proposed_field - field);
  }

  Shape shape = placement.to_world(blend_.outline(field, fraction));
  shape = confinement_.confine(smoothed(std::move(shape), fraction));
  const bool may_be_scaled = confinement_.wetted().size() < 2 && !confinement_.is_held();
  if (gauge_.axis && shape.bodies() > 0 && may_be_scaled) shape = with_volume(std::move(shape), fraction);
  confinement_.mark_contact(shape);
  return shape;
}

}  // namespace shrom
