#include "interpolation/group/timing.hpp"

#include <Eigen/Cholesky>

#include <map>

namespace shrom {

using KeyMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign,
                                most_keyframes, most_keyframes>;

/// A Gaussian process in time, by the variance of each of its parts. Only their ratios matter.
struct Motion {
  double prior = 1.0;          // Its odds before any frame is seen.
  double jitter = 0.0;         // Noise that is gone within a frame.
  double random_walk = 0.0;    // Brownian motion, for which straight lines are best.
  double velocity_walk = 0.0;  // A random walk of the velocity, for which a cubic spline is.
  double acceleration = 0.0;   // A constant acceleration.
  double oscillation = 0.0;    // A wave that keeps its phase for `coherence` intervals.
  double coherence = 1.0;
  double frequency = 0.0;  // In radians an interval.
  double collision = 0.0;  // One jump of the velocity, at some time from `earliest` to `latest`.
  double earliest = 0.0;
  double latest = 1.0;

  /// The mean of (s - u) (t - u) over the moments u of a collision, where it counts if it comes before both.
  [[nodiscard]] double collision_covariance(double s, double t) const {
    const double passed = std::max(0.0, std::min({s, t, latest}) - earliest);
    s -= earliest;
    t -= earliest;
    return passed * (s * t - (s + t) * passed / 2 + passed * passed / 3) / (latest - earliest);
  }

  /// Of the values at two times. For the random walks it holds up to a steady motion, which is all that is needed. With
  /// lag = |s - t|, each part has its variance times:
  ///
  ///     random walk   -lag              jitter        max(0, 1 - lag / jitter_time)
  ///     velocity walk lag^3             oscillation   exp(-lag^2 / (2 coherence^2)) cos(frequency lag)
  ///     acceleration  s^2 t^2           collision     collision_covariance(s, t)
  [[nodiscard]] double covariance(double s, double t) const {
    constexpr double jitter_time = 0.25;  // Noise fades over this part of an interval, so that the path is continuous.
    const double lag = std::abs(s - t);
    double sum = -random_walk * lag + velocity_walk * lag * lag * lag + jitter * std::max(0.0, 1 - lag / jitter_time);
    sum += acceleration * s * s * t * t;
    if (oscillation > 0.0)
      sum += oscillation * std::exp(-lag * lag / (2 * coherence * coherence)) * std::cos(frequency * lag);
    if (collision > 0.0) sum += collision * collision_covariance(s, t);
    return sum;
  }

  [[nodiscard]] KeyRow covariances(std::span<const double> times, double t) const {
    KeyRow row(times.size());
    for (Index k = 0; k < row.size(); ++k) row[k] = covariance(times[k], t);
    return row;
  }
};

/// A kind of motion, worked out for the times of some keyframes.
struct MotionHypothesis {
  Motion motion;
  KeyMatrix covariance;
  KeyMatrix precision;  // It is blind to any steady motion.
  double log_determinant = 0.0;

  /// The covariance of each keyframe with the departure from the straight line, whose weights are `straight`.
  [[nodiscard]] KeyRow with_departure(std::span<const double> times, const KeyRow& straight, double fraction) const {
    return motion.covariances(times, fraction) - straight.lazyProduct(covariance);
  }

  /// What is left of that departure's variance in the middle of the interval, once the keyframes are known.
  [[nodiscard]] double variance_halfway(std::span<const double> times, Index first) const {
    KeyRow straight = KeyRow::Zero(std::ssize(times));
    straight.segment(first, 2).setConstant(0.5);
    const KeyRow shared = with_departure(times, straight, 0.5);
    const double own = motion.covariance(0.5, 0.5) - motion.covariance(0, 0.5) / 2 - motion.covariance(1, 0.5) / 2 -
                       straight.dot(shared);
    return own - shared.lazyProduct(precision).dot(shared);
  }
};

namespace {

std::vector<Motion> kinds_of_motion(std::span<const double> times) {
  constexpr double trace = 0.003;  // No motion is pure. This much of the others keeps each from being too sure.
  constexpr double seldom = 0.3;
  std::vector<Motion> kinds{
      {.prior = 3, .random_walk = 1},  // It stands against some twenty kinds of regular motion.
      {.prior = seldom, .jitter = 1, .random_walk = 0.5},
      {.velocity_walk = 1},
      {.prior = seldom, .velocity_walk = trace, .acceleration = 1},
      {.jitter = 0.3, .velocity_walk = 1},
      {.random_walk = trace, .velocity_walk = trace, .oscillation = 1, .coherence = 1},
      {.random_walk = trace * trace, .velocity_walk = trace / 3, .oscillation = 1, .coherence = 2.5},
  };
  // Slower waves are among the smooth motions above, and at pi radians the frames could no longer show a wave.
  for (const double frequency : {1.0, 1.5, 2.0, 2.5}) {
    kinds.push_back({.prior = seldom,
                     .random_walk = trace,
                     .velocity_walk = trace,
                     .oscillation = 1,
                     .coherence = 3,
                     .frequency = frequency});
  }
  for (std::size_t k = 0; k + 1 < times.size(); ++k) {
    kinds.push_back(
        {.prior = 0.5, .velocity_walk = trace, .collision = 1, .earliest = times[k], .latest = times[k + 1]});
  }
  // One that comes close to a frame shows in that frame alone.
  constexpr double close = 0.1;  // Of the interval.
  for (const double time : times.subspan(1, times.size() - 2)) {
    kinds.push_back(
        {.prior = 0.1, .velocity_walk = trace, .collision = 1, .earliest = time - close, .latest = time + close});
  }
  return kinds;
}

/// The changes of velocity at the inner keyframes, as weights of the keyframes' values.
KeyMatrix second_differences(std::span<const double> times) {
  KeyMatrix differences = KeyMatrix::Zero(std::ssize(times) - 2, std::ssize(times));
  for (Index k = 0; k < differences.rows(); ++k) {
    const double before = 1 / (times[k + 1] - times[k]);
    const double after = 1 / (times[k + 2] - times[k + 1]);
    differences.block<1, 3>(k, k) << before, -before - after, after;
  }
  return differences;
}

std::vector<MotionHypothesis> hypotheses_at(std::span<const double> times) {
  const Index count = std::ssize(times);
  const KeyMatrix differences = second_differences(times);
  std::vector<MotionHypothesis> hypotheses;
  for (const Motion& motion : kinds_of_motion(times)) {
    KeyMatrix covariance(count, count);
    for (Index k = 0; k < count; ++k) covariance.row(k) = motion.covariances(times, times[k]);
    const KeyMatrix half = differences.lazyProduct(covariance);
    const Eigen::LLT<KeyMatrix> factors(half.lazyProduct(differences.transpose()));
    if (factors.info() != Eigen::Success) continue;
    const KeyMatrix whitened = factors.matrixL().solve(differences);
    hypotheses.push_back({motion, covariance, whitened.transpose().lazyProduct(whitened),
                          2 * factors.matrixLLT().diagonal().array().log().sum()});
  }
  return hypotheses;
}

/// Most films have one frame rate, and so the same few patterns of times throughout.
std::shared_ptr<const std::vector<MotionHypothesis>> shared_hypotheses(const std::vector<double>& times) {
  constexpr std::size_t most_patterns = 32;
  thread_local std::map<std::vector<double>, std::shared_ptr<const std::vector<MotionHypothesis>>> known;
  if (known.size() > most_patterns) known.clear();
  auto& hypotheses = known[times];
  if (!hypotheses) hypotheses = std::make_shared<const std::vector<MotionHypothesis>>(hypotheses_at(times));
  return hypotheses;
}

}  // namespace

Timing::Timing(const Keyframes& keyframes, const MatrixView& values, double freedom)
    : times_(keyframes.times), first_(keyframes.first) {
  // Without further frames, the path may be off by a good part of the whole change.
  uncertainty_ = (values.row(first_ + 1) - values.row(first_)).norm() / 4;
  if (keyframes.size() == 2) return;
  for (double& time : times_) time = static_cast<float>(time);  // So that patterns which differ by rounding are one.
  hypotheses_ = shared_hypotheses(times_);
  if (hypotheses_->empty()) return;

  const Matrix changes = values.rowwise() - values.row(first_);
  const Matrix inner_products = changes.lazyProduct(changes.transpose());
  constexpr double least_misfit = 1e-10;  // Relative. A perfect fit would have an infinite likelihood.
  const double rounding = least_misfit * inner_products.trace() + std::numeric_limits<double>::min();
  const auto inner_frames = static_cast<double>(keyframes.size() - 2);
  Row log_odds(hypotheses_->size());
  Row variances(hypotheses_->size());
  for (Index h = 0; h < log_odds.size(); ++h) {
    // Equation I2: the likelihood of the keyframes, at the amplitude that suits them best.
    const MotionHypothesis& hypothesis = (*hypotheses_)[h];
    const double misfit = std::max(hypothesis.precision.cwiseProduct(inner_products).sum(), rounding);
    const double deviance = hypothesis.log_determinant + inner_frames * std::log(misfit);
    log_odds[h] = std::log(hypothesis.motion.prior) - freedom / 2 * deviance;
    variances[h] = misfit / inner_frames * hypothesis.variance_halfway(times_, first_);
  }
  posteriors_ = (log_odds.array() - log_odds.maxCoeff()).exp();
  posteriors_ /= posteriors_.sum();
  uncertainty_ = posteriors_.dot(variances.cwiseMax(0.0).cwiseSqrt());
}

KeyRow Timing::weights(double fraction) const {
  KeyRow weights = KeyRow::Zero(std::ssize(times_));
  if (times_.empty()) return weights;
  weights[first_] = 1 - fraction;
  weights[first_ + 1] = fraction;
  const KeyRow straight = weights;
  for (Index h = 0; h < posteriors_.size(); ++h) {
    const MotionHypothesis& hypothesis = (*hypotheses_)[h];  // Equation I1.
    weights += posteriors_[h] * hypothesis.with_departure(times_, straight, fraction).lazyProduct(hypothesis.precision);
  }
  return weights;
}

Trajectory::Trajectory(const Keyframes& keyframes, Matrix places)
    : places_(std::move(places)), timing_(keyframes, places_, 1.0) {  // Most motion is along one line.
  const Index a = keyframes.first;
  const Index b = a + 1;
  if (keyframes.known_sides() < 2) return;
  const auto velocity = [&](Index k) -> geometry::Point {
    return (places_.row(k + 1) - places_.row(k)) / (keyframes.times[k + 1] - keyframes.times[k]);
  };
  braking_ = (velocity(a - 1) - velocity(b)).normalized();
  // Going in at one speed and coming back at another, within one interval, it gets their product over their sum far.
  const double speed_in = std::max(0.0, velocity(a - 1).dot(braking_));
  const double speed_out = std::max(0.0, -velocity(b).dot(braking_));
  const double overshoot = speed_in * speed_out > 0.0 ? speed_in * speed_out / (speed_in + speed_out) : 0.0;
  furthest_ = std::max(places_.row(a).dot(braking_), places_.row(b).dot(braking_)) + overshoot;
}

geometry::Point Trajectory::operator()(double fraction) const {
  const geometry::Point place = timing_.weights(fraction).lazyProduct(places_);
  return place - std::max(0.0, place.dot(braking_) - furthest_) * braking_;
}

}  // namespace shrom
