#pragma once

#include <shrom/measures.hpp>
#include <shrom/model.hpp>

namespace shrom {

struct EvalOptions {
  /// Of overlap and trustworthiness, not counting the shape itself. More judges wider neighbourhoods.
  Index neighbours = 50;
  /// The K of the two k-means that ARI compares. More judges finer structure.
  Index clusters = 4;
  /// The most shapes in the measures that compare all pairs, or 0 for all. Their time grows with its square.
  Index sample = 5000;
  /// The most shapes in the other measures, or 0 for all. More gives steadier figures.
  Index max_shapes = 20'000;
  /// Of the samples and of k-means.
  Index seed = 0;
  /// Also scores POD, PCA on x and y, and the shapes themselves.
  bool baselines = true;
};

[[nodiscard]] std::vector<Option> options_of(EvalOptions& options);

struct Evaluation {
  Index shapes = 0;   ///< That were scored.
  Index sampled = 0;  ///< Of those, in the measures that compare all pairs.
  Figures model;
  /// Linear models of the same dimension. They come from what the model keeps of its training shapes, so they have seen
  /// no more of these shapes than it has.
  Figures pod;
  Figures pca_xy;
  Figures chance;    ///< The chance values that depend on the shapes.
  Figures corpus;    ///< Of the shapes themselves, with "entropy_NAME" for each parameter.
  Figures outcomes;  ///< Those of score_outcomes, if the shapes hold runs that are new to the model.
  std::vector<std::string> remarks;
  /// Which of the corpus's estimates of dimension to believe, and why, in a few lines. Empty without them.
  std::string dimension_verdict;

  /// All of the above in one list. Those of the baselines and of chance begin with pod_, pca_xy_ and chance_.
  [[nodiscard]] Figures all_figures() const;
};

/// Every measure of docs/evaluation.md. Empty frames are passed over.
/// Throws InputError if there is no other shape, or one cannot be encoded.
[[nodiscard]] Evaluation evaluate(const Model& model, const Shapes& shapes, const EvalOptions& options = {},
                                  const Execution& execution = {});

}  // namespace shrom
