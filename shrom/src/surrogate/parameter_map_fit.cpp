#include "surrogate/parameter_map_fit.hpp"

#include <shrom/core/statistics.hpp>
#include <shrom/reconstruction.hpp>

namespace shrom {
namespace {

constexpr double least_error = 1e-3;     // The precision of an IoU.
constexpr Index most_compared = 10'000;  // Predictions that are decoded and compared with their outlines, in each use.

/// The rows of the corpus whose parameters are all known, in its three runs.
struct Examples {
  std::vector<Index> rows;
  Index training = 0;
  Index seen = 0;
  Matrix parameters;

  explicit Examples(const Corpus& corpus) {
    const Matrix all = select_rows(parameters_with_time(corpus.shapes), corpus.source);
    for (Index row = 0; row < all.rows(); ++row) {
      if (!all.row(row).allFinite()) continue;
      rows.push_back(row);
      training += row < corpus.training ? 1 : 0;
      seen += row < corpus.seen() ? 1 : 0;
    }
    parameters = select_rows(all, rows);
  }
};

/// Trains a network from inputs to whatever loss(output, examples) scores, on the first `training` rows. Those from
/// there to `seen` decide when to stop.
void regress(const std::string& name, nn::Mlp<float>& network, const MatrixViewF& inputs, Index training_rows,
             Index seen, double steps, Fitting& fitting,
             const std::function<Var<float>(Var<float>, std::span<const Index>)>& loss) {
  const auto loss_of = [&](Tape<float>& tape, std::span<const Index> rows) {
    return loss(network(gather(tape, inputs, rows)), rows);
  };
  Training training = fitting.short_training(name, network, std::lround(fitting.options.map_effort * steps));
  training.loss = [&](Shard& shard, std::span<Var<float>> terms) {
    terms[0] = loss_of(shard.tape, draw_rows(shard.tape, shard.random, shard.rows, training_rows));
  };
  if (seen > training_rows)
    training.validate = [&] { return mean_loss(training_rows, seen, fitting.execution.threads, loss_of); };
  fitting.checkpoint.run(training, fitting.execution);
}

auto squared_error_to(const MatrixF& targets) {
  return [&targets](Var<float> output, std::span<const Index> rows) {
    return squared_distances(output, gather(*output.tape, targets, rows));
  };
}

/// What the pose network is to answer for each example. Sets the map's standardisation of it.
MatrixF pose_targets(ParameterMap& map, const Corpus& corpus, const Examples& examples) {
  Matrix targets(examples.rows.size(), ParameterMap::pose_columns);
  for (Index i = 0; i < targets.rows(); ++i) {
    const Pose& pose = corpus.features.poses[examples.rows[i]];
    targets.row(i) << std::log(pose.size), pose.position, std::cos(pose.angle), std::sin(pose.angle);
  }
  map.pose_mean = targets.topRows(examples.seen).colwise().mean();
  targets.rowwise() -= map.pose_mean;
  map.pose_scale = targets.topRows(examples.seen).colwise().norm() / std::sqrt(examples.seen);
  // The two coordinates share a scale, so that mere noise across an axis of flight is not learned.
  map.pose_scale.segment(1, 2).setConstant(map.pose_scale.segment(1, 2).maxCoeff() / 3);
  constexpr double least_scale = 1e-100;  // A constant column then has targets of 0, in any units.
  map.pose_scale = map.pose_scale.cwiseMax(least_scale);
  return (targets.array().rowwise() / map.pose_scale.array()).cast<float>();
}

/// 1 - IoU of the map's prediction for each of the chosen examples, with centroids aligned.
std::vector<double> prediction_errors(const ParameterMap& map, const Corpus& corpus, const Examples& examples,
                                      const MatrixF& inputs, std::vector<Index> chosen, int threads) {
  const Features predicted = map(select_rows(inputs, chosen), threads).features;
  for (Index& i : chosen) i = examples.rows[i];
  const Shapes outlines = corpus.representation.to_shapes(predicted.values, predicted.poses, {threads});
  std::vector<double> errors = ious(outlines, corpus.outlines(chosen, threads), true, threads);
  for (double& error : errors) error = 1 - error;
  return errors;
}

/// Learns where the map is unsure: the log of its error, from the parameters.
void train_error_network(ParameterMap& map, const Corpus& corpus, const Examples& examples, const MatrixF& inputs,
                         Fitting& fitting) {
  constexpr double steps_an_example = 0.3;  // Few, so that it learns the trend and not each example's luck.
  constexpr double most_steps = 1500;
  const std::vector<Index> known = core::Random(0, "error").sample(examples.seen, most_compared);
  std::vector<double> errors = prediction_errors(map, corpus, examples, inputs, known, fitting.execution.threads);
  const MatrixF logs = (as_row(std::span(errors)).transpose().array() + least_error).log().cast<float>();
  map.error.layers.back().bias = nn::Parameter<float>(MatrixF::Constant(1, 1, logs.mean()));
  const double steps = std::min(most_steps, steps_an_example * static_cast<double>(logs.rows()));
  regress("error estimate", map.error, select_rows(inputs, known), logs.rows(), logs.rows(), steps, fitting,
          squared_error_to(logs));
}

/// The held-out examples. Without any, the next best are those that only decided when to stop, and then all.
std::vector<Index> calibration_examples(const Examples& examples, std::vector<std::string>& remarks) {
  const Index all = std::ssize(examples.rows);
  Index first = examples.seen;
  if (first == all) {
    first = all > examples.training ? examples.training : 0;
    remarks.emplace_back(bounds_too_hopeful);
  }
  std::vector<Index> chosen = core::Random(0, "calibration").sample(all - first, most_compared);
  for (Index& i : chosen) i += first;
  return chosen;
}

/// The factor on the estimated errors that bounds nine in ten of the true ones. As in conformal prediction, it is
/// the quantile of n ratios at 0.9 (1 + 1 / n).
double covering_factor(std::span<const double> errors, std::span<const double> estimates) {
  constexpr double coverage = 0.9;
  std::vector<double> ratios;
  for (std::size_t i = 0; i < errors.size(); ++i) ratios.push_back(errors[i] / estimates[i]);
  return core::quantile(ratios, std::min(1.0, coverage * (1 + 1 / static_cast<double>(ratios.size()))));
}

/// Sets the error bound and the envelope from examples that were not trained on, and scores the map on them.
void calibrate(ParameterMap& map, const Corpus& corpus, const Examples& examples, const MatrixF& inputs,
               const Codec& codec, Fitting& fitting) {
  constexpr double reach_margin = 1.25;  // A new setting may lie a little further out than the furthest of these.
  constexpr double least_reach = 0.5;    // An eighth of a parameter's range.
  const int threads = fitting.execution.threads;
  std::vector<Index> unseen = calibration_examples(examples, fitting.summary.remarks);
  const std::vector<double> errors = prediction_errors(map, corpus, examples, inputs, unseen, threads);
  const MatrixF unseen_inputs = select_rows(inputs, unseen);
  const ParameterMap::Answer answer = map(unseen_inputs, threads);
  map.error_factor = covering_factor(errors, answer.errors);
  const double furthest = std::ranges::max(map.distances_to_settings(unseen_inputs, threads));
  map.reach = std::max(reach_margin * furthest, least_reach);

  std::map<std::string, double>& figures = fitting.summary.figures;
  figures["predict_iou_median"] = 1 - core::median(errors);
  figures["predict_iou_mean"] = 1 - core::mean(errors);
  for (Index& i : unseen) i = examples.rows[i];
  const Row explained = explained_variance(encode(codec, answer.features.values, threads),
                                           encode(codec, select_rows(corpus.features.values, unseen), threads));
  for (Index j = 0; j < explained.size(); ++j) figures[text("predict_r2_z", j + 1)] = explained[j];
}

/// An untrained network from the map's inputs through layers of these widths. Only the parameters that vary get random
/// weights, so a constant column changes nothing.
nn::Mlp<float> map_network(const ParameterMap& map, std::vector<Index> widths, core::Random random) {
  widths.insert(widths.begin(), std::max<Index>(1, (map.high.array() > map.low.array()).count()));
  nn::Mlp<float> network(widths, nn::Activation::silu, random);
  MatrixF first = MatrixF::Zero(map.low.size(), widths[1]);
  for (Index j = 0, varying = 0; j < first.rows(); ++j) {
    if (map.high[j] > map.low[j]) first.row(j) = network.layers[0].weights.value().matrix().row(varying++);
  }
  network.layers[0].weights = nn::Parameter<float>(first);
  return network;
}

/// Like the autoencoder's, they grow with the root of the number of shapes, up to a bound on the time.
double map_steps(Index examples) {
  constexpr double steps_a_root = 80;
  constexpr double least_steps = 1000;
  constexpr double most_steps = 14'000;
  return std::clamp(steps_a_root * std::sqrt(examples), least_steps, most_steps);
}

/// The names of the parameters that some shape of the corpus lacks.
std::string incomplete_parameters(const Corpus& corpus) {
  const Matrix all = select_rows(parameters_with_time(corpus.shapes), corpus.source);
  const std::vector<std::string> names = parameter_names_with_time(corpus.shapes);
  std::vector<std::string> incomplete;
  for (Index p = 0; p < all.cols(); ++p) {
    if (!all.col(p).allFinite()) incomplete.push_back(names[p]);
  }
  return joined(incomplete, " or ");
}

/// Why no map can be learned, or nothing if one can.
std::string why_no_map(const Corpus& corpus, const Examples& examples, const FitOptions& options) {
  constexpr Index least_examples = 8;
  if (corpus.shapes.parameter_names.empty()) return "the shapes have no parameters that are numbers";
  if (options.map_effort == 0.0) return "map-effort is 0";
  if (corpus.representation.of_single_bodies) return "parameters do not tell the single bodies of a frame apart";
  if (examples.training >= least_examples) return "";
  const std::string lack =
      examples.training < corpus.training ? "; the others lack " + incomplete_parameters(corpus) : "";
  return text("only ", examples.training, " training shapes have all their parameters, and ", least_examples,
              " are needed", lack);
}

void remark_on_parameters(const Corpus& corpus, const Examples& examples, std::vector<std::string>& remarks) {
  if (examples.rows.size() < corpus.source.size()) {
    remarks.push_back(text("prediction leaves out the ", corpus.source.size() - examples.rows.size(),
                           " shapes that lack ", incomplete_parameters(corpus)));
  }
  const std::vector<std::string> names = parameter_names_with_time(corpus.shapes);
  for (Index p = 0; p < std::ssize(names); ++p) {
    if (examples.parameters.col(p).minCoeff() < examples.parameters.col(p).maxCoeff()) continue;
    remarks.push_back(text("prediction learns nothing about ", names[p], ", since it never varies"));
  }
}

}  // namespace

std::optional<ParameterMap> fit_parameter_map(const Corpus& corpus, const Codec& codec, Fitting& fitting) {
  const FitOptions& options = fitting.options;
  const Examples examples(corpus);
  std::vector<std::string>& remarks = fitting.summary.remarks;
  if (const std::string cause = why_no_map(corpus, examples, options); !cause.empty()) {
    remarks.push_back(text(prediction_not_learned, cause));
    return std::nullopt;
  }
  remark_on_parameters(corpus, examples, remarks);
  ParameterMap map{parameter_names_with_time(corpus.shapes), examples.parameters.colwise().minCoeff(),
                   examples.parameters.colwise().maxCoeff()};

  constexpr Index most_settings = 2000;  // They are stored, and searched for every prediction.
  constexpr Index chart_sample = 5000;   // Only means and one scale are read from them.
  const MatrixF inputs = map.to_inputs(examples.parameters);
  map.settings = select_rows(inputs, core::Random(0, "settings").sample(examples.seen, most_settings));
  map.chart = corpus.representation.default_chart();
  map.chart.standardise(corpus.sample(chart_sample));
  const MatrixF poses = pose_targets(map, corpus, examples);

  map.shape = map_network(map, {96, 96, 96, 128, map.chart.width}, core::Random(options.seed, "shape map"));
  map.pose = map_network(map, {64, 64, 64, poses.cols()}, core::Random(options.seed, "pose map"));
  map.error = map_network(map, {32, 32, 1}, core::Random(options.seed, "error map"));

  const double steps = map_steps(examples.training);
  regress("parameter map", map.shape, inputs, examples.training, examples.seen, steps, fitting,
          [&](Var<float> output, std::span<const Index> chosen) {
            const std::span<Index> rows = output.tape->scratch<Index>(std::ssize(chosen));
            std::ranges::transform(chosen, rows.begin(), [&](Index i) { return examples.rows[i]; });
            return map.chart.loss(output, corpus.features.values, rows, options.outline);
          });
  regress("pose map", map.pose, inputs, examples.training, examples.seen, steps / 2, fitting, squared_error_to(poses));
  train_error_network(map, corpus, examples, inputs, fitting);
  calibrate(map, corpus, examples, inputs, codec, fitting);
  return map;
}

}  // namespace shrom
