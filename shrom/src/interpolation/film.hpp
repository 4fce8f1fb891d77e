#pragma once

#include <shrom/interpolation.hpp>

#include "interpolation/group/gauge.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// One sequence that is to be filled in.
struct FilmTask {
  const Shapes& observed;
  std::vector<Index> frames;  ///< In order of time.
  std::vector<double> times;
  std::vector<double> moments;  ///< That are asked for, in any order.
  Gauge gauge;
  bool conserve = false;  ///< Whether the gauge's amount is held at its mean.
  Execution execution;
};

/// The frames at the task's moments, with a path for each group of bodies. Without a model, it is the plain path.
[[nodiscard]] std::vector<Shape> fill_by_groups(const FilmTask& task, const Model* model);

/// The same along one path of the whole frame's features: the great circle, or one of the paper's schemes.
[[nodiscard]] std::vector<Shape> fill_by_features(const FilmTask& task, const Model& fitted, Scheme scheme);

}  // namespace shrom
#pragma GCC visibility pop
