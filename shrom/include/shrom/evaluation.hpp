#pragma once

#include <shrom/measures.hpp>
#include <shrom/model.hpp>

namespace shrom {

/// evaluation.cpp and `shrom eval --help` say what each does.
struct EvalOptions {
  Index neighbours = 50;
  Index clusters = 4;
  Index sample = 5000;
  Index max_shapes = 20'000;
  Index seed = 0;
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
  Figures chance;  ///< The chance values that depend on the shapes.
  Figures corpus;  ///< Of the shapes themselves, with "entropy_NAME" for each parameter.
  std::vector<std::string> remarks;

  /// All of the above in one list. Those of the baselines and of chance begin with pod_, pca_xy_ and chance_.
  [[nodiscard]] Figures all_figures() const;
};

/// Every measure of docs/evaluation.md. Empty frames are passed over.
/// Throws InputError if there is no other shape, or one cannot be encoded.
[[nodiscard]] Evaluation evaluate(const Model& model, const Shapes& shapes, const EvalOptions& options = {},
                                  const Execution& execution = {});

}  // namespace shrom
