#pragma once

// The film of a new run as a weighted sum of the known ones. The weights are those of kriging over whatever tells the
// runs apart: their parameters for a prediction, or their first frames for a forecast.

#include <shrom/nn/gaussian_process.hpp>

#include "surrogate/kriging/run_films.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// One way to weigh the runs.
struct Weighing {
  /// A run whose inputs are greater by d takes exp(pace . d) times as long to reach the same state, and is read so much
  /// later. All zeros compares the runs at equal times.
  Row pace;
  /// A row for each knot: the logs of the covariance's lengths, and last that of its noise. Runs that are alike at
  /// first may part later.
  Matrix covariances;
  nn::Kernel kernel;
};

struct FilmBlend {
  Matrix inputs;  ///< One run a row.
  double from;    ///< The span of time that it is made for. Its knots lie evenly over it.
  double to;
  std::vector<Weighing> weighings;  ///< Their answers are averaged.

  /// What is known of a new run.
  struct Query {
    std::span<const double> input;
    double anchor_time;  ///< A time at which the amount is known, or has been estimated.
    double log_amount;
    Index left_out = -1;  ///< A run that is not to be used, for cross-validation.
  };
  struct Answer {
    geometry::Shape shape;
    double variance;  ///< That of kriging, as a part of the variance between runs.
  };
  [[nodiscard]] Answer operator()(const RunFilms& films, const Query& query, double time) const;

  /// Between the rows of a table with one row a knot.
  [[nodiscard]] Row between_knots(const MatrixView& table, double time) const;
  [[nodiscard]] double knot_time(Index knot, Index knots) const;
};

/// How many separate draws the scores of a film count as against the prior. Most of them move together.
inline constexpr double independent_scores = 4;

/// The centred Gram matrix of the runs' scores over a span of time.
[[nodiscard]] Matrix film_gram(const RunFilms& films, double from, double to);

/// Fits the covariances by their likelihood, and the pace by cross-validation over whole runs.
[[nodiscard]] FilmBlend fit_blend(const RunFilms& films, Matrix inputs, double from, double to, int threads);

}  // namespace shrom
#pragma GCC visibility pop
