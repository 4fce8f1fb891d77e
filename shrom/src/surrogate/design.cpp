#include <shrom/core/parallel.hpp>
#include <shrom/design.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry_workspace.hpp>
#include <shrom/nn/descent.hpp>

#include "surrogate/predictors.hpp"

namespace shrom {
namespace {

/// The least and the greatest setting, as two rows.
Matrix box_of(const ParameterSpace& space, std::span<const Bound> bounds) {
  Matrix box(2, space.size());
  for (Index p = 0; p < space.size(); ++p) box.col(p) << space.parameters[p].low, space.parameters[p].high;
  for (const Bound& bound : bounds) {
    const Index p = space.find(bound.name);
    const ParameterSpace::Parameter& parameter = space.parameters[p];
    const Range range = bound.within({parameter.low, parameter.high});
    box.col(p) << range.low, range.high;
    if (!bound.category.empty()) box.col(p).setConstant(parameter.parse(bound.category));
  }
  return box;
}

/// The `count` best of the rows that differ from all better ones.
std::vector<Index> best_distinct(const MatrixF& inputs, std::span<const double> scores, Index count) {
  constexpr float tenth_of_range = 0.4F;  // Inputs run from -2 to 2.
  std::vector<Index> order = core::iota(inputs.rows());
  std::ranges::stable_sort(order, [&](Index a, Index b) { return scores[a] > scores[b]; });
  std::vector<Index> chosen;
  for (const Index i : order) {
    const auto is_like = [&](Index j) {
      return (inputs.row(i) - inputs.row(j)).cwiseAbs().maxCoeff() < tenth_of_range;
    };
    if (std::ssize(chosen) < count && std::ranges::none_of(chosen, is_like)) chosen.push_back(i);
  }
  return chosen;
}

using DesignLoss = std::function<Var<float>(Var<float> inputs)>;

/// Moves each row into the box whose corners are the two rows of `limits`.
template <class M>
void clamp_rows(M& settings, const M& limits) {
  for (auto row : settings.rowwise()) row = row.cwiseMax(limits.row(0)).cwiseMin(limits.row(1));
}

/// Refuses a target whose size suggests other units.
void check_target_size(const ParameterMap& map, double size) {
  constexpr double deviations = 6;  // Of the corpus's log sizes, and a factor of e more, for a corpus of one size.
  require(std::abs(map.pose_mean[0] - std::log(size)) < 1.0 + deviations * map.pose_scale[0], "the target's size is ",
          size, " and the corpus's about ", std::exp(map.pose_mean[0]),
          "; give it in the corpus's units, or match any size with option `any-size`");
}

/// The starts of the search: the best of the corpus's own settings, jittered and moved into the box.
MatrixF choose_starts(const ParameterMap& map, const MatrixF& limits, const DesignLoss& loss,
                      const DesignOptions& options, int threads) {
  constexpr Index candidates_a_start = 16;  // Scoring one costs far less than descending from it.
  constexpr double jitter = 0.2;            // A twentieth of each parameter's range.
  const Index starts = std::max(options.starts, 2 * options.count);  // Some of them end at the same setting.
  core::Random random(options.seed, "design");
  MatrixF candidates(candidates_a_start * starts, limits.cols());
  for (auto row : candidates.rowwise()) {
    row = map.settings.row(random.below(map.settings.rows()));
    for (float& input : row) input += static_cast<float>(jitter * random.normal());
  }
  clamp_rows(candidates, limits);
  const MatrixF losses = map_rows(
      candidates, 1, threads, [&](Tape<float>& tape, const MatrixViewF& rows) { return loss(tape.constant(rows)); });
  std::vector<double> scores;
  for (Index i = 0; i < losses.rows(); ++i) scores.push_back(-losses(i, 0));
  return select_rows(candidates, best_distinct(candidates, scores, starts));
}

/// Moves each row of `inputs` downhill, within the box.
void descend_within(MatrixF& inputs, const MatrixF& limits, const DesignLoss& loss, Index steps,
                    const Execution& execution) {
  constexpr Index starts_a_task = 16;
  constexpr double step_size = 0.08;  // A fiftieth of each parameter's range.
  const auto confine = [&](MatrixF& moved) { clamp_rows(moved, limits); };
  core::parallel_blocks(inputs.rows(), starts_a_task, execution, "searching", [&](Index begin, Index end) {
    inputs.middleRows(begin, end - begin) =
        nn::descend(inputs.middleRows(begin, end - begin), loss, steps, step_size, confine);
  });
}

/// The IoU of each shape with the target, once their centroids, and if `any_size` their areas, are the same.
std::vector<double> overlaps_with(ShapeView target, const Shapes& shapes, bool any_size) {
  std::vector<double> overlaps;
  for (Index i = 0; i < shapes.size(); ++i) {
    Shape moved(shapes[i]);
    const double factor = any_size ? std::sqrt(area(target) / area(moved)) : 1.0;
    geometry::transform(moved.points, centroid(moved), factor, 0.0, centroid(target));
    overlaps.push_back(iou(moved, target));
  }
  return overlaps;
}

/// Settings, and the same with each parameter's sampled range as [-2, 2].
struct Candidates {
  Matrix settings;
  MatrixF inputs;
};

/// Kriging has no gradient. So the best of many random settings each try random steps, which shrink.
Candidates search_by_kriging(const Model& model, ShapeView target, const Matrix& box, const DesignOptions& options,
                             const Execution& execution) {
  constexpr Index draws_a_start = 4;
  constexpr Index starts_a_climber = 8;  // Each prediction costs as much as some dozen steps of the network's descent.
  constexpr double first_step = 0.15;    // Of each parameter's bounds.
  constexpr double last_step = 0.005;
  const ParameterSpace& space = model.parameters;
  core::Random random(options.seed, "design");
  const auto scored = [&](Matrix& settings) {
    clamp_rows(settings, box);
    for (Index p = 0; p < space.size(); ++p) {
      if (!space.parameters[p].categories.empty()) settings.col(p) = settings.col(p).array().round();
    }
    return overlaps_with(target, predict_by_kriging(model, settings, {execution.threads}).shapes, options.any_size);
  };
  const auto as_inputs = [&](const Matrix& settings) {
    MatrixF inputs(settings.rows(), settings.cols());
    for (Index p = 0; p < space.size(); ++p)
      inputs.col(p) =
          settings.col(p).unaryExpr([&](double v) { return 4 * space.parameters[p].part_of(v) - 2; }).cast<float>();
    return inputs;
  };

  Matrix settings(draws_a_start * options.starts, space.size());
  for (auto row : settings.rowwise()) {
    for (Index p = 0; p < space.size(); ++p) row[p] = random.uniform(box(0, p), box(1, p));
  }
  const std::vector<double> first_scores = scored(settings);
  settings = select_rows(settings, best_distinct(as_inputs(settings), first_scores,
                                                 std::max(options.starts / starts_a_climber, 2 * options.count)));
  std::vector<double> scores = scored(settings);
  for (Index step = 0; step < options.steps; ++step) {
    execution.report("searching", step, options.steps);
    const double size =
        first_step * std::pow(last_step / first_step, static_cast<double>(step) / static_cast<double>(options.steps));
    Matrix tried = settings;
    for (auto row : tried.rowwise()) {
      for (Index p = 0; p < space.size(); ++p) row[p] += size * (box(1, p) - box(0, p)) * random.normal();
    }
    const std::vector<double> tried_scores = scored(tried);
    for (Index i = 0; i < settings.rows(); ++i) {
      if (tried_scores[i] <= scores[i]) continue;
      settings.row(i) = tried.row(i);
      scores[i] = tried_scores[i];
    }
  }
  return {settings, as_inputs(settings)};
}

/// By gradient descent through the network.
Candidates search_by_network(const Model& model, const ParameterMap& map, const MatrixF& wanted, double size,
                             const Matrix& box, const DesignOptions& options, const Execution& execution) {
  constexpr float furthest_input = 20;  // Five sampled ranges from the middle, where answers mean nothing.
  const MatrixF limits = map.to_inputs(box).cwiseMax(-furthest_input).cwiseMin(furthest_input);

  // The loss is about 1 - IoU: the outline loss, and 2 |log f| for a size that is off by a small factor f.
  const RowF size_scale = RowF::Constant(1, static_cast<float>(map.pose_scale[0]));
  const RowF size_offset = RowF::Constant(1, static_cast<float>(map.pose_mean[0] - std::log(size)));
  const DesignLoss loss = [&](Var<float> inputs) {
    constexpr double rounded_tip = 1e-5;  // |x| is taken as sqrt(x^2 + this), which has a slope at 0.
    const std::span<Index> zeros = inputs.tape->scratch<Index>(inputs.rows());
    std::ranges::fill(zeros, 0);
    const Var<float> shape_error = map.chart.loss(map.shape(inputs), wanted, zeros, model.options.outline);
    const Var<float> log_ratio = scale_columns(columns(map.pose(inputs), 0, 1), size_scale, size_offset);
    const Var<float> size_error = power(multiply(log_ratio, log_ratio), 0.5, rounded_tip);
    return combine(1, shape_error, options.any_size ? 0 : 2, size_error);
  };
  MatrixF inputs = choose_starts(map, limits, loss, options, execution.threads);
  descend_within(inputs, limits, loss, options.steps, execution);

  Matrix settings = map.to_parameters(inputs);
  clamp_rows(settings, box);  // So that fixed values are exact.
  return {settings, inputs};
}

}  // namespace

Design design(const Model& model, ShapeView target, const DesignOptions& options, const Execution& execution,
              double pixel) {
  const Matrix box = box_of(parameters_of(model), options.bounds);
  require(options.count >= 1 && options.starts >= 1, "design needs a count and starts of at least 1");
  GeometryWorkspace workspace;
  MatrixF wanted(1, model.representation.width());
  const Pose pose = model.representation.to_features(target, row_span(wanted, 0), workspace, pixel);
  const std::optional<ParameterMap>& map = model.parameter_map;
  if (!options.any_size && map) check_target_size(*map, pose.size);

  const auto [settings, inputs] = map && !predicts_by_kriging(model)
                                      ? search_by_network(model, *map, wanted, pose.size, box, options, execution)
                                      : search_by_kriging(model, target, box, options, execution);
  const Prediction all = predict(model, settings, {execution.threads});
  const std::vector<double> overlaps = overlaps_with(target, all.shapes, options.any_size);
  const std::vector<Index> chosen = best_distinct(inputs, overlaps, options.count);
  Design result{select_rows(settings, chosen)};
  for (const Index i : chosen) result.iou.push_back(overlaps[i]);
  result.prediction = predict(model, result.parameters, {execution.threads});
  return result;
}

}  // namespace shrom
