#include "interpolation/group/placement.hpp"

#include <shrom/geometry/overlap.hpp>

#include <Eigen/LU>

#include <numbers>

namespace shrom {
namespace {

using geometry::AreaMoments;
using geometry::Point;
using geometry::Shape;
using Linear = Placement::Linear;
using Placements = std::vector<Placement>;

/// For rows, which it multiplies from the right.
Linear rotation(double angle) {
  return Linear{{std::cos(angle), std::sin(angle)}, {-std::sin(angle), std::cos(angle)}};
}

/// The symmetric square root of a covariance, which stretches a disc into the shape's ellipse. For a 2 x 2 matrix C
/// with r = sqrt(det C), it is (C + r I) / sqrt(tr C + 2 r).
Linear square_root(const Linear& covariance) {
  constexpr double flattest = 1e-18;  // Keeps the root of a thread invertible.
  const double root = std::sqrt(std::max(covariance.determinant(), flattest * std::pow(covariance.trace(), 2)));
  return (covariance + root * Linear::Identity()) / std::sqrt(covariance.trace() + 2 * root);
}

double long_axis(const AreaMoments& moments) {
  return std::atan2(2 * moments.covariance(0, 1), moments.covariance(0, 0) - moments.covariance(1, 1)) / 2;
}

/// The direction of the principal axes if both frames agree on it, as mirror-symmetric ones do. Else that of x.
double common_axis(const AreaMoments& start, const AreaMoments& end) {
  constexpr double agreement = 1e-3;  // In radians.
  const double axis = std::remainder(long_axis(start), std::numbers::pi / 2);
  const bool agree = std::abs(std::remainder(long_axis(end) - axis, std::numbers::pi / 2)) < agreement;
  return agree && std::abs(axis) > agreement ? axis : 0.0;
}

/// The ways to place the keyframes of one group.
class Placer {
 public:
  explicit Placer(const Keyframes& keyframes) : keyframes_(keyframes), a_(keyframes.first), b_(a_ + 1) {
    for (const Shape& shape : keyframes.shapes) moments_.push_back(area_moments(shape));
    axis_ = common_axis(moments_[a_], moments_[b_]);
  }

  /// Nothing moves. That suits a group of which a large part stands still.
  [[nodiscard]] Placements in_place(double pixel) const {
    Point centre = (moments_[a_].centre + moments_[b_].centre) / 2;
    // The grid of the blend then has its nodes on the pixels' corners and sides.
    if (pixel > 0.0) centre = (centre / (pixel / 2)).array().round() * (pixel / 2);
    return Placements(keyframes_.size(), {.centre = centre, .angle = pixel > 0.0 ? 0.0 : axis_});
  }

  /// Each has the centroid and the second moments of the reference.
  [[nodiscard]] Placements by_moments() const { return by_moments(std::vector(keyframes_.size(), axis_)); }

  /// The same, for a group that turns with its long axis.
  [[nodiscard]] Placements tumbling() const {
    std::vector<double> angles{long_axis(moments_[0])};
    for (Index k = 1; k < keyframes_.size(); ++k) {
      angles.push_back(angles.back() + std::remainder(long_axis(moments_[k]) - angles.back(), std::numbers::pi));
    }
    return by_moments(angles);
  }

  /// Each has the bounding box of the reference. That keeps a flat side where it is, and follows a tip.
  [[nodiscard]] Placements by_extent() const {
    Placements placements;
    for (const Shape& shape : keyframes_.shapes) {
      const geometry::Box box = geometry::bounds(Placement{.angle = axis_}.to_reference(shape).points);
      placements.push_back({(box.low + box.high) / 2 * rotation(axis_), box.size().asDiagonal(), axis_});
    }
    return relative_to_middle(std::move(placements));
  }

  /// Whether the long axis is distinct in both frames, and turns by less than an oscillation would turn it.
  [[nodiscard]] bool may_tumble() const {
    constexpr double least_turn = 0.05;  // In radians. The stretch alone can stand in for less.
    constexpr double most_turn = 1.2;    // An oscillation swaps the axes, which is a turn of 1.57.
    constexpr double roundest = 0.235;   // The determinant over the squared trace, at an aspect ratio of 1.3.
    const auto is_long = [](const Linear& c) { return c.determinant() < roundest * c.trace() * c.trace(); };
    const double turn = std::abs(std::remainder(long_axis(moments_[b_]) - long_axis(moments_[a_]), std::numbers::pi));
    return turn > least_turn && turn < most_turn && is_long(moments_[a_].covariance) &&
           is_long(moments_[b_].covariance);
  }

  /// 1 - IoU of the two frames in the reference, and a little for the strain that it takes.
  [[nodiscard]] double mismatch(const Placements& placements) const {
    constexpr Index lines = 48;           // Enough to choose by.
    constexpr double strain_cost = 0.05;  // Of two placements that fit alike, the gentler wins.
    const Shape start = placements[a_].to_reference(keyframes_.start());
    const Shape end = placements[b_].to_reference(keyframes_.end());
    return 1 - iou(start, end, lines) + strain_cost * (placements[b_].stretch - placements[a_].stretch).norm();
  }

 private:
  [[nodiscard]] Placements by_moments(std::span<const double> angles) const {
    Placements placements;
    for (Index k = 0; k < keyframes_.size(); ++k) {
      const Linear turn = rotation(angles[k]);
      placements.push_back(
          {moments_[k].centre, square_root(turn * moments_[k].covariance * turn.transpose()), angles[k]});
    }
    return relative_to_middle(std::move(placements));
  }

  /// Makes the reference look like the group halfway through the interval, so that its distances mean the same.
  [[nodiscard]] Placements relative_to_middle(Placements placements) const {
    const Linear undo = Linear((placements[a_].stretch + placements[b_].stretch) / 2).inverse();
    for (Placement& placement : placements) placement.stretch = undo * placement.stretch;
    return placements;
  }

  const Keyframes& keyframes_;
  Index a_;
  Index b_;
  std::vector<AreaMoments> moments_;
  double axis_;
};

}  // namespace

Shape Placement::to_world(Shape reference) const {
  const Linear map = stretch * rotation(angle);
  for (Point& point : reference.points) point = centre + point * map;
  return reference;
}

Shape Placement::to_reference(Shape world) const {
  const Linear map = Linear(stretch * rotation(angle)).inverse();
  for (Point& point : world.points) point = (point - centre) * map;
  return world;
}

Placements place_keyframes(const Keyframes& keyframes, const PlacementOptions& options) {
  const Placer placer(keyframes);
  Placements best = placer.in_place(options.pixel);
  if (options.held) return best;
  double least = placer.mismatch(best);
  const auto consider = [&](Placements placements) {
    const double mismatch = placer.mismatch(placements);
    if (mismatch >= least) return;
    least = mismatch;
    best = std::move(placements);
  };
  consider(placer.by_extent());
  if (options.on_wall) return best;  // The others would lift it off the wall.
  consider(placer.by_moments());
  constexpr double rigid = 0.1;  // A mismatch. A shape that deforms more has no angle to speak of.
  least = std::min(least, rigid);
  if (placer.may_tumble()) consider(placer.tumbling());
  return best;
}

}  // namespace shrom
