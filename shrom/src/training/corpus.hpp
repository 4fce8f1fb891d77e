#pragma once

#include <shrom/options.hpp>

#include "training/data/split.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// The shapes that a fit learns from, as features. The rows come in three runs: those to train on, those that decide
/// when to stop, and those that are only ever scored.
struct Corpus {
  const Shapes& shapes;
  Representation representation;
  std::vector<Index> source;  ///< The shape that each row was made from.
  Features features;
  Index training = 0;    ///< The rows of the first run.
  Index validation = 0;  ///< The rows of the second.
  /// All shapes that may be learned from, also if `max_shapes` leaves them without a row.
  std::vector<Index> unscored;
  std::vector<Index> scored;  ///< The shapes that are held out.

  /// Splits the listed shapes, and bounds their number.
  Corpus(const Shapes& all, std::span<const Index> rows, Representation chosen, const FitOptions& options);

  /// `expendable` is null, or the shapes themselves. The memory of their points is then given up as the features take
  /// theirs, and only the shapes of rows from `training` on keep their outlines.
  void compute_features(Shapes* expendable, const Execution& execution);

  /// The sorted hashes of the held-out shapes that have no copy among the others. The shapes must have their outlines.
  [[nodiscard]] std::vector<Index> held_out_hashes(int threads) const;

  /// The outlines of some rows: as they were given if none is trained on, and else as their features hold them.
  [[nodiscard]] Shapes outlines(std::vector<Index> rows, int threads) const;

  [[nodiscard]] Index seen() const { return training + validation; }
  [[nodiscard]] Index held_out() const { return std::ssize(source) - seen(); }
  /// The features of at most `count` of the rows that are not held out.
  [[nodiscard]] MatrixF sample(Index count) const;
  /// A copy with further rows to train on, from row `first` on. They stand for no shape, so only a codec can use it.
  [[nodiscard]] Corpus with_rows(const MatrixViewF& more, Index first = 0) const;
};

}  // namespace shrom
#pragma GCC visibility pop
