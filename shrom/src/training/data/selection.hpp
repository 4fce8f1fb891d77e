#pragma once

#include <shrom/fit.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// The shapes that a fit learns from, before any are held out.
struct Selection {
  Screening screening;                    ///< The verdicts on the given shapes.
  std::vector<Index> frames;              ///< The given shapes that passed, and are of the topology that is asked for.
  std::unique_ptr<Shapes> single_bodies;  ///< Null, unless so many frames are crowded that they were split.
  const Shapes* shapes = nullptr;         ///< The given ones, or their single bodies.
  std::vector<Index> rows;                ///< Those of `shapes` to learn from.
  Representation representation;          ///< Fitted to them, unless a model is trained further.
  std::vector<std::string> remarks;       ///< What was split or left out.
};

/// Screens the shapes, and splits or leaves out the frames that have too many bodies for one code. The result borrows
/// `given`. Throws InputError if too few shapes remain.
[[nodiscard]] Selection select_shapes(const Shapes& given, const FitOptions& options, const FitControl& control);

}  // namespace shrom
#pragma GCC visibility pop
