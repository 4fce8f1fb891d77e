#include "surrogate/kriging/film_blend.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>

namespace shrom {
namespace {

/// The time at which a run is in the state that another is in at `time`, if it is slower by this log.
double paced(const RunFilms& films, double time, double slowness) {
  return films.start + (time - films.start) * std::exp(slowness);
}

/// `count` times from one end to the other, or just the one if they are the same.
Row evenly(double from, double to, Index count) { return Row::LinSpaced(to > from ? count : 1, from, to); }

/// The centred Gram matrix of the runs at one time, with each read at its own pace.
Matrix gram_at(const RunFilms& films, const Row& slowness, double time) {
  Matrix scores(films.runs(), films.scores.cols());
  for (Index r = 0; r < films.runs(); ++r)
    scores.row(r) = films.at(r, paced(films, time, slowness[r])).of(films.scores);
  return nn::centred_gram(scores);
}

/// The runs' slowness, counted from one a little slower than the median, so that few are read beyond their end.
Row slowness_of(const Matrix& inputs, const Row& pace) {
  constexpr double reference_rank = 0.6;
  const Row slowness = pace * inputs.transpose();
  return slowness.array() - core::quantile({slowness.begin(), slowness.end()}, reference_rank);
}

constexpr Index gram_times = 24;

Matrix paced_gram(const RunFilms& films, const Row& slowness, double from, double to) {
  Matrix sum = Matrix::Zero(films.runs(), films.runs());
  for (const double time : evenly(from, to, gram_times)) sum += gram_at(films, slowness, time);
  return sum;
}

/// The mean distance in scores between a run and what the others make of it, at this pace.
double cross_validation_error(const RunFilms& films, const MatrixView& weights, const Row& slowness, const Row& times) {
  double sum = 0.0;
  Row miss(films.scores.cols());
  for (Index run = 0; run < weights.rows(); ++run) {
    for (const double time : times) {
      miss = films.at(run, time).of(films.scores);
      for (Index r = 0; r < films.runs(); ++r)
        miss -= weights(run, r) * films.at(r, paced(films, time, slowness[r] - slowness[run])).of(films.scores);
      sum += miss.norm();
    }
  }
  return sum;
}

/// For some of the runs, a row with the weights of all others.
Matrix weights_leaving_out(const Matrix& inputs, const Matrix& gram) {
  constexpr Index most_left_out = 48;  // Enough to choose a few numbers by.
  const nn::GaussianProcess process(inputs,
                                    nn::fit_covariance(inputs, gram, independent_scores, nn::Kernel::trend).covariance);
  Matrix weights(std::min(inputs.rows(), most_left_out), inputs.rows());
  for (Index r = 0; r < weights.rows(); ++r) weights.row(r) = process.without(r).weights;
  return weights;
}

/// Searches along one input at a time, in ever smaller steps. Halfway, the weights are fitted again to the paced runs.
Row find_pace(const RunFilms& films, const FilmBlend& blend, int threads) {
  constexpr double toll = 0.02;          // An input has a say in the pace only if that takes so much off the error.
  constexpr double compared_part = 0.8;  // Of the span. Later, slow runs have ended before they can be compared.
  constexpr Index compared_times = 10;
  const Row times = evenly(blend.from, std::lerp(blend.from, blend.to, compared_part), compared_times);
  Row pace = Row::Zero(blend.inputs.cols());
  for (const std::vector<double>& steps : {std::vector{0.2, 0.1, 0.05}, {0.05, 0.025}}) {
    const Matrix weights =
        weights_leaving_out(blend.inputs, paced_gram(films, slowness_of(blend.inputs, pace), blend.from, blend.to));
    const auto cost = [&](const Row& tried) {
      const auto says = static_cast<double>((tried.array().abs() > 1e-9).count());
      return (1 + toll * says) * cross_validation_error(films, weights, slowness_of(blend.inputs, tried), times);
    };
    double least = cost(pace);
    for (const double step : steps) {
      for (Index input = 0; input < pace.size(); ++input) {
        const Row move = step * Row::Unit(pace.size(), input);
        const std::array<Row, 2> tried{pace - move, pace + move};
        std::array<double, 2> costs{};
        core::parallel_for(2, threads, [&](Index k) { costs[k] = cost(tried[k]); });
        const std::size_t better = costs[1] < costs[0] ? 1 : 0;
        if (costs[better] >= least) continue;
        least = costs[better];
        pace = tried[better];
      }
    }
  }
  return pace;
}

/// The covariance at a knot goes by the runs at the times around it.
Weighing fit_weighing(const RunFilms& films, const FilmBlend& blend, const Row& pace, nn::Kernel kernel, int threads) {
  constexpr Index most_knots = 9;
  constexpr double window = 1.0 / 12;  // The deviation of a Gaussian, as a part of the longest film.
  const Row slowness = slowness_of(blend.inputs, pace);
  const Row times = evenly(blend.from, blend.to, gram_times);
  std::vector<Matrix> grams;
  for (const double time : times) grams.push_back(gram_at(films, slowness, time));

  const Index knots = blend.to > blend.from ? most_knots : 1;
  Weighing weighing{pace, Matrix(knots, pace.size() + 1), kernel};
  core::parallel_for(knots, threads, [&](Index knot) {
    Matrix gram = Matrix::Zero(films.runs(), films.runs());
    for (Index k = 0; k < times.size(); ++k) {
      const double lag =
          knots > 1 ? (times[k] - blend.knot_time(knot, knots)) / (window * (films.end - films.start)) : 0.0;
      gram += std::exp(-lag * lag / 2) * grams[k];
    }
    const nn::Covariance covariance = nn::fit_covariance(blend.inputs, gram, independent_scores, kernel).covariance;
    weighing.covariances.row(knot) << covariance.lengths.array().log(), std::log(covariance.noise);
  });
  return weighing;
}

}  // namespace

double FilmBlend::knot_time(Index knot, Index knots) const {
  return knots > 1 ? std::lerp(from, to, static_cast<double>(knot) / static_cast<double>(knots - 1)) : from;
}

Row FilmBlend::between_knots(const MatrixView& table, double time) const {
  if (table.rows() == 1) return table.row(0);
  const double place = std::clamp((time - from) / (to - from), 0.0, 1.0) * static_cast<double>(table.rows() - 1);
  const Index knot = std::min(static_cast<Index>(place), table.rows() - 2);
  const double part = place - static_cast<double>(knot);
  return (1 - part) * table.row(knot) + part * table.row(knot + 1);
}

FilmBlend::Answer FilmBlend::operator()(const RunFilms& films, const Query& query, double time) const {
  constexpr double distrust = 10;  // A run that ended a tenth of the span ago says as little as an unrelated one.
  constexpr double ignored = 1e12;
  time = std::clamp(time, films.start, films.end);
  // A trend is followed for half of the sampled range beyond it, and no further.
  const Row lowest = inputs.colwise().minCoeff();
  const Row highest = inputs.colwise().maxCoeff();
  const Row input = as_row(query.input).cwiseMax(1.5 * lowest - 0.5 * highest).cwiseMin(1.5 * highest - 0.5 * lowest);
  const double share = 1 / static_cast<double>(weighings.size());
  RowF field = RowF::Zero(films.fields.cols());
  double log_growth = 0.0;
  double variance = 0.0;
  std::vector<RunFilms::Moment> moments(films.runs());
  Row extra_noise(films.runs());

  for (const Weighing& weighing : weighings) {
    const Row slowness = weighing.pace * (inputs.rowwise() - input).transpose();
    for (Index r = 0; r < films.runs(); ++r) {
      moments[r] = films.at(r, paced(films, time, std::clamp(slowness[r], -5.0, 5.0)));
      extra_noise[r] = r == query.left_out ? ignored : std::pow(distrust * moments[r].overshoot, 2);
    }
    const Row logs = between_knots(weighing.covariances, time);
    const nn::Covariance covariance{logs.head(inputs.cols()).array().exp(), std::exp(logs[inputs.cols()]),
                                    weighing.kernel};
    const nn::GaussianProcess::Answer kriged = nn::krige(inputs, covariance, extra_noise, row_span(input, 0));
    variance += share * kriged.variance;
    for (Index r = 0; r < films.runs(); ++r) {
      const double weight = share * kriged.weights[r];
      field += static_cast<float>(weight) * moments[r].of(films.fields);
      const double log_amount =
          std::lerp(films.log_amounts[moments[r].before], films.log_amounts[moments[r].after], moments[r].part);
      log_growth += weight * (log_amount - films.log_amount_at(r, paced(films, query.anchor_time, slowness[r])));
    }
  }
  const double amount = std::exp(query.log_amount + (films.conserves ? 0.0 : log_growth));
  return {films.codec.decode({field.data(), static_cast<std::size_t>(field.size())}, amount), variance};
}

Matrix film_gram(const RunFilms& films, double from, double to) {
  return paced_gram(films, Row::Zero(films.runs()), from, to);
}

FilmBlend fit_blend(const RunFilms& films, Matrix inputs, double from, double to, int threads) {
  FilmBlend blend{std::move(inputs), from, to};
  // The two weighings err in different ways, so their mean is better than either.
  const Row equal_times = Row::Zero(blend.inputs.cols());
  const Row pace = to > from ? find_pace(films, blend, threads) : equal_times;
  blend.weighings = {fit_weighing(films, blend, equal_times, nn::Kernel::smooth, threads),
                     fit_weighing(films, blend, pace, nn::Kernel::trend, threads)};
  return blend;
}

}  // namespace shrom
