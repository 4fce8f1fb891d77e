#pragma once

#include <shrom/core/option.hpp>
#include <shrom/geometry/shapes.hpp>

namespace shrom {

struct ClassOptions {
  /// The shapes in each class.
  Index per_class = 1000;
  /// The most that a Fourier coefficient changes, as a share of it. More makes the classes overlap.
  double perturbation = 0.1;
  /// Starts each outline at a random point.
  bool random_start = false;
  /// Turns each outline by a random angle.
  bool random_rotation = false;
  /// The same seed gives the same shapes.
  Index seed = 0;
};

/// All but the seed.
[[nodiscard]] std::vector<Option> options_of(ClassOptions& options);

/// Five drawn shapes like those of drops in a dense emulsion: oval, bullet, kidney, peanut and wedge.
[[nodiscard]] geometry::Shapes emulsion_drops();

/// The second paper's corpus: for each base shape, a class of 400-point outlines whose 21 Fourier coefficients c each
/// differ from the base's by up to `perturbation` |c|, evenly over that disc. They stay where the base is, and are
/// labelled with its label or name. Throws InputError unless every base is one body.
[[nodiscard]] geometry::Shapes perturbed_classes(const geometry::Shapes& bases, const ClassOptions& options = {});

}  // namespace shrom
