#include "training/scores/dimension_choice.hpp"

#include <map>

namespace shrom {
namespace {

/// A fit that takes a second or two, and only ever scores its latent.
FitOptions for_trials(FitOptions options) {
  constexpr Index most_shapes = 5000;
  constexpr Index steps = 1500;
  options.max_shapes = options.max_shapes > 0 ? std::min(options.max_shapes, most_shapes) : most_shapes;
  options.steps = options.steps > 0 ? std::min(options.steps, steps) : steps;
  options.holdout = 0.2;  // Twice the usual, for a surer score.
  options.seed += 1;      // So the final score is on other shapes than the choice.
  options.map_effort = 0.0;
  options.bridge_effort = 0.0;
  return options;
}

/// How far a model has come from the mean shape, at 0, to its features' own outlines, at 1.
double part_reached(const Summary& summary) {
  constexpr double least_way = 0.01;  // In IoU. Shapes so alike have nothing to tell apart.
  const double best = summary.figures.at("best_iou_mean");
  const double way = best - summary.figures.at("mean_shape_iou_mean");
  return way < least_way ? 1.0 : 1 - (best - summary.figures.at("iou_mean")) / way;
}

}  // namespace

DimensionChoice choose_dimension(const Shapes& shapes, FitOptions options, const FitControl& control) {
  constexpr double enough = 0.9;  // Of the error, and so about 99% of the variance.
  constexpr Index shapes_a_dimension = 4;
  if (options.elastic) return {2, "dim is 2, since more add little under the elastic metric"};
  const Screening screening = control.screening
                                  ? *control.screening
                                  : screen(shapes, options.screening, options.representation, control.execution);
  const Index widest = Representation{options.representation}.curve_width();
  std::vector<Index> choices{2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64};  // Two is the least that can be drawn as a map.
  std::erase_if(choices, [&](Index d) {
    return shapes_a_dimension * d > screening.count(Verdict::kept) || (widest > 0 && d > widest);
  });
  if (choices.size() < 2) return {2, "dim is 2, since the shapes are too few to try more"};

  options = for_trials(options);
  const FitControl quietly{.execution = control.execution.without_notices(), .screening = &screening};
  std::map<Index, double> reached;
  const auto falls_short = [&](Index dimension) {
    options.dim = dimension;
    return (reached[dimension] = part_reached(fit(shapes, options, quietly).summary)) < enough;
  };
  const auto least = std::ranges::partition_point(choices, falls_short);  // By bisection, in four fits.
  const Index chosen = least != choices.end() ? *least : choices.back();
  std::vector<std::string> trials;
  trials.reserve(reached.size());
  for (const auto& [dimension, part] : reached) trials.push_back(text(std::lround(100 * part), "% at ", dimension));
  return {chosen,
          text("dim is ", chosen, least != choices.end() ? ", the least that goes" : ", and even that does not go",
               " 90% of the way from the mean shape to the best outlines; short fits went ", joined(trials, ", "))};
}

}  // namespace shrom
