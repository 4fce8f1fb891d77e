#pragma once

#include <shrom/core/option.hpp>
#include <shrom/geometry/shapes.hpp>

namespace shrom {

/// shape_classes.cpp and `shrom simulate --help` say what each does.
struct ClassOptions {
  Index per_class = 1000;
  double perturbation = 0.1;
  bool random_start = false;
  bool random_rotation = false;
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
