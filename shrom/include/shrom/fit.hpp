#pragma once

#include <shrom/model.hpp>

#include <memory>

namespace shrom {

struct ShapeGraph;

/// Neighbour graphs, by the data and options that made them.
using GraphCache = std::map<std::string, std::shared_ptr<const ShapeGraph>>;

/// The circumstances of a fit.
struct FitControl {
  Execution execution;
  /// A file that keeps the state of training every few seconds. The same fit, started again, goes on from there to
  /// the same model. The caller removes it once the model is safe.
  std::filesystem::path checkpoint;
  /// A model to train further. Its representation and networks are kept, whatever the options say of them, and its
  /// landmarks are trained on beside the new shapes, so that it does not forget the old ones.
  const Model* start = nullptr;
  /// Lets several fits share their graphs.
  GraphCache* graphs = nullptr;
  /// The verdicts of screen() with the same options, if the caller has them already.
  const Screening* screening = nullptr;
};

/// The options to begin from when a model is trained further: its own, but for the length of training.
[[nodiscard]] FitOptions further_options(const Model& start);

/// Screens the shapes, holds some out, learns a model from the rest, and scores it on those.
/// Throws InputError if the shapes or options will not do, Diverged if training does, and Cancelled if asked to.
[[nodiscard]] Model fit(const Shapes& shapes, const FitOptions& asked = {}, const FitControl& control = {});

/// The same model in less memory, for a caller that is done with the shapes.
[[nodiscard]] Model fit(Shapes&& shapes, const FitOptions& asked = {}, const FitControl& control = {});

}  // namespace shrom
