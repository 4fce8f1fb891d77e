#pragma once

#include <shrom/core/execution.hpp>
#include <shrom/core/pca.hpp>

#include "surrogate/kriging/field_codec.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// The films of some runs, as rows that can be summed. A run without time is a film of one frame.
struct RunFilms {
  FieldCodec codec;
  std::vector<Index> first{0};  ///< The frames of run r are from first[r] up to first[r + 1].
  std::vector<double> times;
  std::vector<double> log_amounts;
  MatrixF fields;
  /// Its columns take a row of `fields` to a few scores, whose distances stand for those between the shapes.
  MatrixF to_scores;
  Matrix scores;
  bool conserves = false;  ///< Whether the amount stays the same within each run.

  /// Where a time falls among a run's frames.
  struct Moment {
    Index before;
    Index after;
    double part;       ///< Of the way from one to the other.
    double overshoot;  ///< How far the time lies outside the run, as a part of the longest film.

    template <class Rows>
    [[nodiscard]] auto of(const Rows& rows) const {
      using Scalar = typename Rows::Scalar;
      return static_cast<Scalar>(1 - part) * rows.row(before) + static_cast<Scalar>(part) * rows.row(after);
    }
  };

  [[nodiscard]] Index runs() const { return std::ssize(first) - 1; }
  [[nodiscard]] Moment at(Index run, double time) const;
  [[nodiscard]] double log_amount_at(Index run, double time) const;
  [[nodiscard]] geometry::Shape shape_of(Index frame) const;
  /// Whether two runs or more were going on at that time, so that there is something to weigh.
  [[nodiscard]] bool cover(double time) const;
  /// Sets `conserves`, `start` and `end` from the rest.
  void finish();

  double start = 0.0;  ///< The earliest time of any run.
  double end = 0.0;
};

/// Encodes the frames of each run, none of which may be empty.
[[nodiscard]] RunFilms encode_runs(const geometry::Shapes& shapes, std::span<const std::vector<Index>> runs,
                                   const Execution& execution);

}  // namespace shrom
#pragma GCC visibility pop
