#include <shrom/codec.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/overlap.hpp>

#include "interpolation/bridge/bridge_data.hpp"
#include "interpolation/bridge/bridge_route.hpp"
#include "interpolation/group/group_path.hpp"

namespace shrom {
namespace {

/// The frames that the bridge is shown, and the row of one between them or at an end.
struct Example {
  BridgeFrames frames;
  double fraction;
  Index answer;
};

/// `inputs` are the data's features in the bridge's chart.
Example draw_example(const BridgeData& data, std::span<const Clip> clips, const MatrixF& inputs, core::Random& random) {
  constexpr double at_an_end = 0.2;  // So that it learns to return the frames themselves ...
  constexpr double withheld = 0.2;   // ... and to do without a further frame.
  const Clip& clip = clips[random.below(std::ssize(clips))];
  const std::span<const Observation> steps = std::span(data.steps).subspan(clip.first, clip.count);
  const Index span = clip.count - 1;
  const bool is_an_end = random.uniform() < at_an_end;
  const Observation& middle = steps[is_an_end ? span * random.below(2) : 1 + random.below(span - 1)];
  const double duration = steps[span].time - steps[0].time;
  const auto beyond = [&](const Observation& further, const Observation& end) -> BridgeFrames::Beyond {
    if (further.row < 0 || random.uniform() < withheld) return {};
    return {row_span(inputs, further.row), std::abs(further.time - end.time) / duration};
  };
  return {{row_span(inputs, steps[0].row), row_span(inputs, steps[span].row), beyond(clip.before, steps[0]),
           beyond(clip.after, steps[span])},
          (middle.time - steps[0].time) / duration,
          middle.row};
}

/// An untrained bridge, whose chart is standardised on these features.
Bridge initial_bridge(const MatrixF& features, const Representation& representation, Index seed) {
  constexpr Index chart_sample = 5000;  // Only means and one scale are read from them.
  constexpr Index hidden = 144;         // Units a layer: nine whole vectors of the widest kernels.
  Bridge bridge{representation.default_chart()};
  bridge.chart.standardise(
      select_rows(features, core::Random(0, "bridge sample").sample(features.rows(), chart_sample)));
  const std::array<Index, 5> widths{bridge.input_width(true), hidden, hidden, hidden, bridge.chart.width};
  bridge.network = {widths, nn::Activation::silu, core::Random(seed, "bridge")};
  return bridge;
}

/// Like the autoencoder's, they grow with the root of the number of shapes, up to a bound on the time.
Index bridge_steps(Index shapes, double effort) {
  constexpr double steps_a_root = 80;
  constexpr double most_steps = 16'000;
  return std::lround(effort * std::min(steps_a_root * std::sqrt(shapes), most_steps));
}

Bridge train_bridge(const BridgeData& data, const Representation& representation, Fitting& fitting) {
  constexpr Index validation_examples = 2048;  // The same ones each time, so that the losses can be compared.
  const FitOptions& options = fitting.options;
  const MatrixF& features = data.features;
  Bridge bridge = initial_bridge(features, representation, options.seed);
  const MatrixF inputs = to_inputs(bridge.chart, features, fitting.execution.threads);

  // In-between frames are judged by their tangents as much as by their area.
  const OutlineWeights weights{.slide = 0.3, .steps = 3, .gaps = 1.0};
  const auto loss = [&](std::span<const Clip> clips, Tape<float>& tape, core::Random& random, Index count) {
    const Var<float> batch = tape.matrix(count, bridge.network.inputs());
    const std::span<Index> answers = tape.scratch<Index>(count);
    const std::span<Example> examples = tape.scratch<Example>(count);
    for (Example& example : examples) {
      example = draw_example(data, clips, inputs, random);
      const auto& [first, last, before, after] = example.frames;
      for (const std::span<const float> frame : {first, last, before.shape, after.shape}) core::prefetch(frame);
    }
    for (Index i = 0; i < count; ++i) {
      Bridge::write_input(examples[i].frames, examples[i].fraction, batch.value.span(i));
      answers[i] = examples[i].answer;
    }
    return bridge.chart.loss(bridge.network(batch), features, answers, weights);
  };
  Training training =
      fitting.short_training("bridge", bridge.network, bridge_steps(data.training_shapes, options.bridge_effort));
  training.loss = [&](Shard& shard, std::span<Var<float>> terms) {
    terms[0] = loss(data.training, shard.tape, shard.random, shard.rows);
  };
  training.validate = [&] {
    return mean_loss(0, validation_examples, fitting.execution.threads,
                     [&](Tape<float>& tape, std::span<const Index> rows) {
                       core::Random random(0, "bridge validation", rows[0]);
                       return loss(data.held_out, tape, random, std::ssize(rows));
                     });
  };
  fitting.checkpoint.run(training, fitting.execution);
  return bridge;
}

constexpr std::array tried_weights{0.0, 0.25, 0.5, 0.75, 1.0};

struct TrialScore {
  double uncertainty = 0.0;
  Index known_sides = 0;
  std::array<double, tried_weights.size()> errors{};  // 1 - IoU.

  [[nodiscard]] double error_at(double weight) const {
    const Index k = core::interval_of(tried_weights, weight);
    return std::lerp(errors[k], errors[k + 1], (weight - tried_weights[k]) / (tried_weights[k + 1] - tried_weights[k]));
  }
};

TrialScore score_trial(const BridgeTrial& trial, const Shapes& scene, const Bridge& bridge,
                       const Representation& representation) {
  const Keyframes& keyframes = trial.keyframes;
  const BridgeRoute route(bridge, representation, keyframes, scene.pixel_size.value_or(0.0));
  const Gauge gauge{scene.axis ? std::optional(scene.axis->direction) : std::nullopt};
  const GroupPath path(scene, keyframes, gauge, std::cref(route));
  TrialScore score{path.uncertainty(), keyframes.known_sides()};
  for (std::size_t w = 0; w < tried_weights.size(); ++w) {
    score.errors[w] = 1 - iou(path(trial.fraction, tried_weights[w] * route.familiarity()), trial.truth);
  }
  return score;
}

/// The trials with so many known sides, and within a factor of 1.6 of this uncertainty.
std::vector<TrialScore> trials_like(std::vector<TrialScore> scores, double uncertainty, Index known_sides) {
  constexpr double reach = 0.7;  // In doublings. Columns are one apart, so neighbours share some of their trials.
  std::erase_if(scores, [&](const TrialScore& score) {
    const double own = std::clamp(score.uncertainty, Bridge::uncertainties.front() / 2, Bridge::uncertainties.back());
    return score.known_sides != known_sides || std::abs(std::log2(own / uncertainty)) >= reach;
  });
  return scores;
}

/// The weight whose gain over the plain path is surest. NaN if the trials are too few to tell.
double earned_weight(std::span<const TrialScore> scores) {
  constexpr std::size_t least_trials = 10;  // Fewer give no standard error to speak of.
  constexpr double standard_errors = 1.5;   // That are taken off each gain, so that luck earns nothing.
  constexpr double slight_harm = 0.05;      // In IoU.
  constexpr double spoiled_share = 0.02;    // A better mean does not make up for spoiling more of the frames.
  if (scores.size() < least_trials) return NAN;
  double plain_error = 0.0;
  for (const TrialScore& score : scores) plain_error += score.errors[0] / static_cast<double>(scores.size());

  double best_gain = 0.0;
  double best_weight = 0.0;
  for (std::size_t w = 1; w < tried_weights.size(); ++w) {
    std::vector<double> gains;
    for (const TrialScore& score : scores) gains.push_back(score.errors[0] - score.errors[w]);
    const double gain = core::mean(gains) - standard_errors * core::standard_deviation(gains) / std::sqrt(gains.size());
    const bool spoils = -core::quantile(gains, spoiled_share) > std::max(slight_harm, plain_error / 2);
    if (gain <= best_gain || spoils) continue;
    best_gain = gain;
    best_weight = tried_weights[w];
  }
  return best_weight;
}

/// Bridge::trust: a row for each number of known sides, and a column for each uncertainty.
MatrixF trust_table(const std::vector<TrialScore>& scores) {
  MatrixF trust(3, Bridge::uncertainties.size());
  for (Index known_sides = 0; known_sides < trust.rows(); ++known_sides) {
    float weight = 0.0F;
    for (Index k = 0; k < trust.cols(); ++k) {
      // Where nothing was tried, it keeps what it earned against a surer path.
      const double earned = earned_weight(trials_like(scores, Bridge::uncertainties[k], known_sides));
      if (!std::isnan(earned)) weight = static_cast<float>(earned);
      trust(known_sides, k) = weight;
    }
  }
  return trust;
}

void weigh_bridge(Bridge& bridge, const BridgeData& data, const Representation& representation, Fitting& fitting) {
  std::vector<TrialScore> scores(data.trials.size());
  core::parallel_blocks(std::ssize(scores), 1, fitting.execution, "scoring the bridge", [&](Index i, Index /*end*/) {
    scores[i] = score_trial(data.trials[i], data.scene, bridge, representation);
  });
  bridge.trust = trust_table(scores);

  std::map<std::string, double>& figures = fitting.summary.figures;
  const auto count = static_cast<double>(scores.size());
  figures["in_between_trials"] = count;
  for (const TrialScore& score : scores) {
    const double weight = bridge.weight(score.uncertainty, score.known_sides);
    figures["in_between_error"] += score.error_at(weight) / count;
    figures["in_between_plain_error"] += score.errors[0] / count;
    figures["bridge_weight"] += weight / count;
  }
}

}  // namespace

std::optional<Bridge> fit_bridge(const BridgeData& data, const Representation& representation, Fitting& fitting) {
  if (!data.why_empty.empty()) {
    fitting.summary.remarks.push_back("in-between frames are not learned, since " + data.why_empty);
  }
  if (data.training.empty()) return std::nullopt;
  Bridge bridge = train_bridge(data, representation, fitting);
  weigh_bridge(bridge, data, representation, fitting);
  return bridge;
}

}  // namespace shrom
