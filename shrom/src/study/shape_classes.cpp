#include <shrom/core/random.hpp>
#include <shrom/geometry/assembly.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/fourier.hpp>
#include <shrom/geometry_workspace.hpp>
#include <shrom/shape_classes.hpp>

#include <array>
#include <numbers>

namespace shrom {

std::vector<Option> options_of(ClassOptions& o) {
  return {
      option("per-class", o.per_class, {1, 1e6}, "the shapes in each class"),
      option("perturbation", o.perturbation, {0, 1}, "the most that a Fourier coefficient changes, as a share of it"),
      option("random-start", o.random_start, "start each outline at a random point"),
      option("random-rotation", o.random_rotation, "turn each outline by a random angle"),
  };
}

geometry::Shapes emulsion_drops() {
  // x = cos t + taper cos 2t, and y = (width + waist cos 2t + flare cos t) sin t + bend cos 2t.
  struct Drop {
    const char* name;
    double width, taper, waist, flare, bend;
  };
  constexpr Drop drops[] = {{"oval", 0.8, 0, 0, 0, 0},
                            {"bullet", 0.5, 0.12, 0, -0.12, 0},
                            {"kidney", 0.5, 0, 0.05, 0, 0.25},
                            {"peanut", 0.45, 0, 0.22, 0, 0},
                            {"wedge", 0.85, 0.2, 0, -0.45, 0}};
  constexpr int points = 400;  // As in the classes that are made from them.
  geometry::Shapes shapes;
  for (const Drop& drop : drops) {
    geometry::Outline outline;
    for (int i = 0; i < points; ++i) {
      const double t = 2 * std::numbers::pi * i / points;
      const double half_width = drop.width + drop.waist * std::cos(2 * t) + drop.flare * std::cos(t);
      outline.emplace_back(std::cos(t) + drop.taper * std::cos(2 * t),
                           half_width * std::sin(t) + drop.bend * std::cos(2 * t));
    }
    shapes.add(geometry::Shape(outline));
    shapes.label.emplace_back(drop.name);
  }
  return shapes;
}

geometry::Shapes perturbed_classes(const geometry::Shapes& bases, const ClassOptions& options) {
  constexpr Index harmonics = 10;  // Both are the second paper's.
  constexpr Index points = 400;
  require(bases.size() > 0, "there are no base shapes");
  require(options.per_class <= 5'000'000 / bases.size(), bases.size(), " classes of ", options.per_class,
          " are more than 5 million shapes");
  geometry::Shapes shapes;
  shapes.points.reserve(bases.size() * options.per_class * points);
  geometry::Cleaner clean;
  geometry::Assembler assembler;
  geometry::Outline outline;
  for (Index c = 0; c < bases.size(); ++c) {
    std::array<geometry::Complex, 2 * harmonics + 1> base;
    with_place([&] { return bases.place(c); },
               [&] {
                 const geometry::Shape& body = clean(bases[c], geometry::Holes::fill);
                 require(body.bodies() == 1, "a base shape must be one body, not ", body.bodies());
                 geometry::fourier_series(assembler.continuous(body), base);
               });
    for (Index i = 0; i < options.per_class; ++i) {
      core::Random random(options.seed, "perturbed classes", c, i);
      auto series = base;
      for (geometry::Complex& coefficient : series) {
        const double size = options.perturbation * std::sqrt(random.uniform());
        coefficient *= 1.0 + std::polar(size, random.uniform(0, 2 * std::numbers::pi));
      }
      const double start = random.uniform();
      const double angle = random.uniform(0, 2 * std::numbers::pi);
      geometry::shift_and_turn(series, options.random_start ? start : 0.0, options.random_rotation ? angle : 0.0);
      series[harmonics] = base[harmonics];
      geometry::fourier_outline(series, points, outline);
      shapes.add(geometry::Shape(outline));
      shapes.label.push_back(bases.label.empty() || bases.label[c].empty() ? bases.name(c) : bases.label[c]);
    }
  }
  return shapes;
}

}  // namespace shrom
