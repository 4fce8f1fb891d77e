#pragma once

#include <shrom/options.hpp>
#include <shrom/summary.hpp>

#include "training/checkpoint.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

struct Split {
  std::vector<Index> train;
  std::vector<Index> held_out;
};

/// Holds out about `fraction` of the listed shapes, so that no near copy of one stays in training: whole sequences
/// if there are enough, else all frames of the same parameters, else blocks of time, else single shapes. Groups whose
/// sizes do not come within a factor of two of the fraction give way to the next kind. About `most` shapes are enough;
/// of groups with over twice as many, a sample is kept, and the rest are on neither side.
[[nodiscard]] Split split_shapes(const Shapes& shapes, std::span<const Index> rows, double fraction, std::uint64_t seed,
                                 Index most = std::numeric_limits<Index>::max());

/// A number that tells a shape from any other by its points, to single precision. It is the same on every machine.
[[nodiscard]] Index content_hash(ShapeView shape);

/// The split that a fit with these options begins with.
[[nodiscard]] Split hold_out(const Shapes& shapes, std::span<const Index> rows, const FitOptions& options);

/// Those of the listed shapes that are of a topology class. Holes and specks are no bodies.
[[nodiscard]] std::vector<Index> with_bodies(const Shapes& shapes, std::vector<Index> rows, Bodies bodies);

/// The shapes that a fit learns from, as features. The rows come in three runs: those to train on, those that decide
/// when to stop, and those that are only ever scored.
struct Corpus {
  const Shapes& shapes;
  Representation representation;
  std::vector<Index> source;  ///< The shape that each row was made from.
  Features features;
  Index training = 0;
  Index validation = 0;
  std::vector<Index>
      unscored;               ///< All shapes that may be learned from, also if `max_shapes` leaves them without a row.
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
  /// A copy with further rows to train on, ahead of the others. They stand for no shape, so only a codec can use it.
  [[nodiscard]] Corpus with_rows(const MatrixViewF& more) const;
};

/// What the stages of one fit share.
struct Fitting {
  const FitOptions& options;
  const Execution& execution;
  Checkpoint checkpoint;
  Summary summary;

  /// The short modern schedule that the networks beside the autoencoder are trained by.
  [[nodiscard]] Training short_training(std::string name, nn::Mlp<float>& network, Index steps) const;
};

/// The mean of loss(tape, rows), a column, over rows [begin, end), with nothing learned.
[[nodiscard]] double mean_loss(Index begin, Index end, int threads,
                               const std::function<Var<float>(Tape<float>&, std::span<const Index>)>& loss);

}  // namespace shrom
#pragma GCC visibility pop
