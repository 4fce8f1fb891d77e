#pragma once

#include <shrom/campaign.hpp>
#include <shrom/io/archive.hpp>

#include "surrogate/kriging/error_bound.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// The runs that a model keeps, for forecasts, and if `predictor` is set for predictions too.
struct RunKriging {
  /// Parameters -> film.
  struct Predictor {
    FilmBlend blend;
    nn::Covariance amount_covariance;  ///< Of the log of each run's last amount.
    ErrorBound bound;
  };

  ParameterSpace space;  ///< Without time.
  Matrix settings;       ///< One run a row.
  bool is_timed = false;
  RunFilms films;
  std::optional<Predictor> predictor;

  /// What the predictor takes for known of a run with this input: its last amount. A run may be left out.
  [[nodiscard]] FilmBlend::Query query_for(std::span<const double> input, Index left_out = -1) const;
};

void add_kriging(io::ArchiveWriter& archive, const RunKriging& kriging);
/// Null if the model has none. Throws InputError if its arrays do not fit each other.
[[nodiscard]] std::shared_ptr<const RunKriging> read_kriging(const io::Archive& archive);

}  // namespace shrom
#pragma GCC visibility pop
