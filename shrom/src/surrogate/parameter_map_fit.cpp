#include "surrogate/parameter_map_fit.hpp"

#include <shrom/core/statistics.hpp>
#include <shrom/reconstruction.hpp>

namespace shrom {
namespace {

constexpr double least_error = 1e-3;  // The precision of an IoU.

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
  map.pose_scale = map.pose_scale.cwiseMax(1e-100);
  return (targets.array().rowwise() / map.pose_scale.array()).cast<float>();
}

/// Learns where the map is unsure, scales that to cover 90% of the held-out errors, and scores the map on them.
void calibrate(ParameterMap& map, const Corpus& corpus, const Examples& examples, const MatrixF& inputs,
               const Codec& codec, Fitting& fitting) {
  const Execution quietly{fitting.execution.threads};
  const auto errors_of = [&](std::vector<Index> chosen) {
    const Features predicted = map(select_rows(inputs, chosen), quietly.threads).features;
    for (Index& i : chosen) i = examples.rows[i];
    std::vector<double> errors = ious(corpus.representation.to_shapes(predicted.values, predicted.poses, quietly),
                                      corpus.outlines(chosen, quietly.threads), true, quietly.threads);
    for (double& error : errors) error = 1 - error;
    return errors;
  };
  const std::vector<Index> known = core::Random(0, "error").sample(examples.seen, 10'000);
  std::vector<double> errors = errors_of(known);
  const MatrixF logs = (as_row(std::span(errors)).transpose().array() + least_error).log().cast<float>();
  map.error.layers.back().bias = nn::Parameter<float>(MatrixF::Constant(1, 1, logs.mean()));
  regress("error estimate", map.error, select_rows(inputs, known), logs.rows(), logs.rows(),
          std::min(1500.0, 0.3 * static_cast<double>(logs.rows())), fitting, squared_error_to(logs));

  // Without held-out shapes the next best are those that only decided when to stop, and then any.
  const auto all = std::ssize(examples.rows);
  const Index first = all > examples.seen ? examples.seen : all > examples.training ? examples.training : 0;
  if (first < examples.seen)
    fitting.summary.remarks.emplace_back("no shapes were held out, so predictions' error bounds are too hopeful");
  std::vector<Index> unseen = core::Random(0, "calibration").sample(all - first, 10'000);
  for (Index& i : unseen) i += first;
  errors = errors_of(unseen);
  const MatrixF unseen_inputs = select_rows(inputs, unseen);
  const ParameterMap::Answer answer = map(unseen_inputs, quietly.threads);
  std::vector<double> ratios;
  for (std::size_t i = 0; i < errors.size(); ++i) ratios.push_back(errors[i] / answer.errors[i]);
  map.error_factor = core::quantile(ratios, std::min(1.0, 0.9 * (1 + 1 / static_cast<double>(ratios.size()))));
  map.reach = std::max(1.25 * std::ranges::max(map.distances_to_settings(unseen_inputs, quietly.threads)), 0.5);

  std::map<std::string, double>& figures = fitting.summary.figures;
  figures["predict_iou_median"] = 1 - core::median(errors);
  figures["predict_iou_mean"] = 1 - core::mean(errors);
  for (Index& i : unseen) i = examples.rows[i];
  const Row explained = explained_variance(encode(codec, answer.features.values, quietly.threads),
                                           encode(codec, select_rows(corpus.features.values, unseen), quietly.threads));
  for (Index j = 0; j < explained.size(); ++j) figures[text("predict_r2_z", j + 1)] = explained[j];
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
std::string hindrance_to_map(const Corpus& corpus, const Examples& examples, const FitOptions& options) {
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
  if (const std::string cause = hindrance_to_map(corpus, examples, options); !cause.empty()) {
    remarks.push_back(text(prediction_not_learned, cause));
    return std::nullopt;
  }
  remark_on_parameters(corpus, examples, remarks);
  ParameterMap map{parameter_names_with_time(corpus.shapes), examples.parameters.colwise().minCoeff(),
                   examples.parameters.colwise().maxCoeff()};

  const MatrixF inputs = map.to_inputs(examples.parameters);
  map.settings = select_rows(inputs, core::Random(0, "settings").sample(examples.seen, 2000));
  map.chart = Chart<float>(ChartKind::outline, corpus.representation, 1);
  map.chart.standardise(corpus.sample(5000));
  const MatrixF poses = pose_targets(map, corpus, examples);

  // Only the parameters that vary get random weights, so a constant column changes nothing.
  const auto network = [&](std::vector<Index> widths, std::string_view purpose) {
    widths.insert(widths.begin(), std::max<Index>(1, (map.high.array() > map.low.array()).count()));
    nn::Mlp<float> made(widths, nn::Activation::silu, core::Random(options.seed, purpose));
    MatrixF first = MatrixF::Zero(inputs.cols(), widths[1]);
    for (Index j = 0, varying = 0; j < inputs.cols(); ++j) {
      if (map.high[j] > map.low[j]) first.row(j) = made.layers[0].weights.value().matrix().row(varying++);
    }
    made.layers[0].weights = nn::Parameter<float>(first);
    return made;
  };
  map.shape = network({96, 96, 96, 128, map.chart.width}, "shape map");
  map.pose = network({64, 64, 64, poses.cols()}, "pose map");
  map.error = network({32, 32, 1}, "error map");

  const double steps = std::clamp(80 * std::sqrt(examples.training), 1000.0, 14'000.0);
  regress("parameter map", map.shape, inputs, examples.training, examples.seen, steps, fitting,
          [&](Var<float> output, std::span<const Index> chosen) {
            const std::span<Index> rows = output.tape->scratch<Index>(std::ssize(chosen));
            std::ranges::transform(chosen, rows.begin(), [&](Index i) { return examples.rows[i]; });
            return map.chart.loss(output, corpus.features.values, rows, options.outline);
          });
  regress("pose map", map.pose, inputs, examples.training, examples.seen, steps / 2, fitting, squared_error_to(poses));
  calibrate(map, corpus, examples, inputs, codec, fitting);
  return map;
}

}  // namespace shrom
