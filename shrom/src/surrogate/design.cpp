#include <shrom/core/parallel.hpp>
#include <shrom/design.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry_workspace.hpp>
#include <shrom/nn/descent.hpp>

namespace shrom {
namespace {

/// The least and the greatest setting, as two rows.
Matrix box_of(const ParameterMap& map, std::span<const Bound> bounds) {
  Matrix box(2, map.low.size());
  box << map.low, map.high;
  const std::string choices = joined(map.names, "|");
  for (const Bound& bound : bounds) {
    const auto exact = std::ranges::find(map.names, bound.name);
    const Index p = exact != map.names.end() ? exact - map.names.begin() : parse_choice(bound.name, choices);
    require(bound.low <= bound.high, "the bounds of ", bound.name, " are out of order: ", bound.low, " to ",
            bound.high);
    // An open end stops at the sampled range.
    box(0, p) = std::isinf(bound.low) ? std::min(map.low[p], bound.high) : bound.low;
    box(1, p) = std::isinf(bound.high) ? std::max(map.high[p], bound.low) : bound.high;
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

}  // namespace

Design design(const Model& model, ShapeView target, const DesignOptions& options, const Execution& execution,
              double pixel) {
  constexpr float furthest_input = 20;  // Five sampled ranges from the middle, where answers mean nothing.
  const ParameterMap& map = parameter_map_of(model);
  require(options.count >= 1 && options.starts >= 1, "design needs a count and starts of at least 1");
  const Matrix box = box_of(map, options.bounds);
  const MatrixF limits = map.to_inputs(box).cwiseMax(-furthest_input).cwiseMin(furthest_input);
  GeometryWorkspace workspace;
  MatrixF wanted(1, model.representation.width());
  const Pose pose = model.representation.to_features(target, row_span(wanted, 0), workspace, pixel);
  if (!options.any_size) check_target_size(map, pose.size);

  // The loss is about 1 - IoU: the outline loss, and 2 |log f| for a size that is off by a small factor f.
  const RowF size_scale = RowF::Constant(1, static_cast<float>(map.pose_scale[0]));
  const RowF size_offset = RowF::Constant(1, static_cast<float>(map.pose_mean[0] - std::log(pose.size)));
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
  const Prediction all = predict(model, settings, {execution.threads});
  const std::vector<double> overlaps = overlaps_with(target, all.shapes, options.any_size);
  const std::vector<Index> chosen = best_distinct(inputs, overlaps, options.count);
  Design result{select_rows(settings, chosen)};
  for (const Index i : chosen) result.iou.push_back(overlaps[i]);
  result.prediction = predict(model, result.parameters, {execution.threads});
  return result;
}

}  // namespace shrom
