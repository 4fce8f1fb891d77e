#include "surrogate/kriging/error_bound.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry/pose.hpp>

#include <set>

namespace shrom {
namespace {

/// Minus the log of the IoU. A multiple of it still stands for an error below 1.
double loss_of(double error) {
  constexpr double least_error = 2e-3;  // An IoU is not known better.
  constexpr double most_error = 0.95;
  return -std::log1p(-std::clamp(error, least_error, most_error));
}

double aligned_error(geometry::Shape shape, const geometry::Shape& truth) {
  if (shape.bodies() == 0 || truth.bodies() == 0) return 1.0;
  geometry::transform(shape.points, centroid(shape), 1.0, 0.0, centroid(truth));
  return 1 - iou(shape, truth);
}

}  // namespace

std::vector<Trial> cross_validate(const RunFilms& films, const FilmBlend& blend, Index most_trials,
                                  const std::function<FilmBlend::Query(Index run)>& query_of,
                                  const std::function<geometry::Shape(Index frame)>& truth_of, int threads) {
  std::vector<Trial> trials;
  for (Index run = 0; run < films.runs(); ++run) {
    const Index first =
        std::lower_bound(&films.times[films.first[run]], films.times.data() + films.first[run + 1], blend.from) -
        films.times.data();
    const Index frames = films.first[run + 1] - first;
    const Index count = std::min(frames, std::max<Index>(1, most_trials / films.runs()));
    // Each run has its frames a little later than the one before, so that together they cover all times.
    const double phase = std::fmod(0.618 * static_cast<double>(run + 1), 1.0);
    for (Index k = 0; k < count; ++k)
      trials.push_back({run, first + static_cast<Index>((static_cast<double>(k) + phase) * static_cast<double>(frames) /
                                                        static_cast<double>(count))});
  }
  core::parallel_for(std::ssize(trials), threads, [&](Index k) {
    Trial& trial = trials[k];
    FilmBlend::Query query = query_of(trial.run);
    query.left_out = trial.run;
    trial.answer = blend(films, query, films.times[trial.frame]);
    const geometry::Shape truth = truth_of(trial.frame);
    trial.error = aligned_error(trial.answer.shape, truth);
    trial.coding_error = aligned_error(films.shape_of(trial.frame), truth);
  });
  return trials;
}

ErrorBound::ErrorBound(const RunFilms& films, const FilmBlend& blend, std::span<const Trial> trials)
    : typical(blend.weighings[0].covariances.rows(), 2) {
  const Index knots = typical.rows();
  const double knot_spacing = (blend.to - blend.from) / static_cast<double>(std::max<Index>(1, knots - 1));
  for (Index knot = 0; knot < knots; ++knot) {
    double losses = 0.0;
    double log_variances = 0.0;
    double total = 0.0;
    for (const Trial& trial : trials) {
      const double lag = knots > 1 ? (films.times[trial.frame] - blend.knot_time(knot, knots)) / knot_spacing : 0.0;
      const double weight = std::exp(-2 * lag * lag);
      losses += weight * loss_of(trial.error);
      log_variances += weight * std::log(trial.answer.variance);
      total += weight;
    }
    typical.row(knot) << std::log(losses / total), log_variances / total;
  }

  std::set<Index> tried;
  std::vector<double> ratios;
  std::vector<double> coding_errors;
  for (const Trial& trial : trials) {
    tried.insert(trial.run);
    coding_errors.push_back(trial.coding_error);
    ratios.push_back(loss_of(trial.error) / expected_loss(blend, films.times[trial.frame], trial.answer.variance));
  }
  runs = std::ssize(tried);
  least = core::quantile(coding_errors, 0.9);
  // The frames of a run err together, so the quantile is only as sure as the runs are many. And the covariances were
  // fitted to the very runs that were left out, which flatters few runs most.
  constexpr double caution = 1.2;  // About one standard error of the quantile of a single run, as a part of it.
  const double allowance = 1 + caution / std::sqrt(static_cast<double>(runs));
  factor = allowance * core::quantile(ratios, 0.9);
}

/// The typical loss at that time, and more where kriging is less sure than it typically is.
double ErrorBound::expected_loss(const FilmBlend& blend, double time, double variance) const {
  constexpr double variance_power = 0.4;  // It would be a half if all of the error were kriging's.
  const Row logs = blend.between_knots(typical, time);
  return std::exp(logs[0] + variance_power * (std::log(variance) - logs[1]));
}

double ErrorBound::operator()(const FilmBlend& blend, double time, double variance) const {
  return std::max(least, -std::expm1(-factor * expected_loss(blend, time, variance)));
}

}  // namespace shrom
