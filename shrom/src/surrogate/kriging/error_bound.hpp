#pragma once

#include "surrogate/kriging/film_blend.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// One frame of a run, made from the other runs alone.
struct Trial {
  Index run;
  Index frame;  ///< Among those of all films.
  FilmBlend::Answer answer;
  double error;         ///< 1 - IoU, with centroids aligned.
  double coding_error;  ///< The same for the frame's own level set: what is lost even if kriging is right.
};

/// Leaves out each run in turn, and predicts some of its frames: about `most_trials` in all.
/// `query_of` says what would be known of a run, and `truth_of` gives a frame's true outline.
[[nodiscard]] std::vector<Trial> cross_validate(const RunFilms& films, const FilmBlend& blend, Index most_trials,
                                                const std::function<FilmBlend::Query(Index run)>& query_of,
                                                const std::function<geometry::Shape(Index frame)>& truth_of,
                                                int threads);

/// A bound on 1 - IoU that holds nine times in ten.
struct ErrorBound {
  Matrix typical;  ///< A row for each knot: the log of the trials' mean -log IoU, and their mean log variance.
  double factor = 1.0;
  double least = 0.0;  ///< What the level sets themselves lose, nine times in ten.
  Index runs = 0;      ///< That it rests on.

  ErrorBound() = default;
  ErrorBound(const RunFilms& films, const FilmBlend& blend, std::span<const Trial> trials);

  [[nodiscard]] double operator()(const FilmBlend& blend, double time, double variance) const;

 private:
  [[nodiscard]] double expected_loss(const FilmBlend& blend, double time, double variance) const;
};

}  // namespace shrom
#pragma GCC visibility pop
