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
  constexpr float tenth_of_range = 0.4F;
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

}  // namespace

Design design(const Model& model, ShapeView target, const DesignOptions& options, const Execution& execution,
              double pixel) {
  const ParameterMap& map = parameter_map_of(model);
  require(options.count >= 1 && options.starts >= 1, "design needs a count and starts of at least 1");
  const Matrix box = box_of(map, options.bounds);
  const MatrixF limits = map.to_inputs(box).cwiseMax(-20.0F).cwiseMin(20.0F);
  const auto confine = [&](MatrixF& inputs) {
    for (auto row : inputs.rowwise()) row = row.cwiseMax(limits.row(0)).cwiseMin(limits.row(1));
  };
  GeometryWorkspace workspace;
  MatrixF wanted(1, model.representation.width());
  const Pose pose = model.representation.to_features(target, row_span(wanted, 0), workspace, pixel);
  const double size_miss = map.pose_mean[0] - std::log(pose.size);
  require(options.any_size || std::abs(size_miss) < 1.0 + 6 * map.pose_scale[0], "the target's size is ", pose.size,
          " and the corpus's about ", std::exp(map.pose_mean[0]),
          "; give it in the corpus's units, or match any size with option `any-size`");

  // A size that is off by a small factor f costs an IoU of 2 |log f|.
  const RowF size_scale = RowF::Constant(1, static_cast<float>(map.pose_scale[0]));
  const RowF size_offset = RowF::Constant(1, static_cast<float>(size_miss));
  const auto loss = [&](Var<float> inputs) {
    const std::span<Index> zeros = inputs.tape->scratch<Index>(inputs.rows());
    std::ranges::fill(zeros, 0);
    const Var<float> shape = map.chart.loss(map.shape(inputs), wanted, zeros, model.options.outline);
    const Var<float> log_ratio = scale_columns(columns(map.pose(inputs), 0, 1), size_scale, size_offset);
    return combine(1, shape, options.any_size ? 0 : 2, power(multiply(log_ratio, log_ratio), 0.5, 1e-5));
  };

  // The starts are the best of the corpus's own settings, moved into the box and jittered.
  const Index starts = std::max(options.starts, 2 * options.count);  // Some of them end at the same setting.
  core::Random random(options.seed, "design");
  MatrixF inputs(16 * starts, box.cols());
  for (auto row : inputs.rowwise()) {
    row = map.settings.row(random.below(map.settings.rows()));
    for (float& input : row) input += static_cast<float>(0.2 * random.normal());
  }
  confine(inputs);
  const Matrix fitness = -map_rows(inputs, 1, execution.threads, [&](Tape<float>& tape, const MatrixViewF& rows) {
                            return loss(tape.constant(rows));
                          }).cast<double>();
  inputs =
      select_rows(inputs, best_distinct(inputs, {fitness.data(), static_cast<std::size_t>(fitness.size())}, starts));
  core::parallel_blocks(inputs.rows(), 16, execution, "searching", [&](Index begin, Index end) {
    inputs.middleRows(begin, end - begin) =
        nn::descend(inputs.middleRows(begin, end - begin), loss, options.steps, 0.08, confine);
  });

  Matrix settings = map.to_parameters(inputs);
  for (auto row : settings.rowwise()) row = row.cwiseMax(box.row(0)).cwiseMin(box.row(1));  // Fixed values exactly.
  const Prediction all = predict(model, settings, {execution.threads});
  std::vector<double> overlaps;
  for (Index i = 0; i < settings.rows(); ++i) {
    Shape moved(all.shapes[i]);
    const double scale = options.any_size ? std::sqrt(area(target) / area(moved)) : 1.0;
    geometry::transform(moved.points, centroid(moved), scale, 0.0, centroid(target));
    overlaps.push_back(iou(moved, target));
  }
  const std::vector<Index> chosen = best_distinct(inputs, overlaps, options.count);
  Design result{select_rows(settings, chosen)};
  for (const Index i : chosen) result.iou.push_back(overlaps[i]);
  result.prediction = predict(model, result.parameters, {execution.threads});
  return result;
}

}  // namespace shrom
