#include <shrom/codec.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/overlap.hpp>

#include "interpolation/bridge/bridge_route.hpp"
#include "interpolation/bridge/lessons.hpp"
#include "interpolation/group/group_path.hpp"

namespace shrom {
namespace {

/// The frames that the bridge is shown, and the row of one between them or at an end.
struct Example {
  BridgeFrames frames;
  double fraction;
  Index answer;
};

/// `inputs` are the lessons' features in the bridge's chart.
Example draw_example(const Lessons& lessons, std::span<const Passage> passages, const MatrixF& inputs,
                     core::Random& random) {
  constexpr double at_an_end = 0.2;  // So that it learns to return the frames themselves ...
  constexpr double withheld = 0.2;   // ... and to do without a further frame.
  const Passage& passage = passages[random.below(std::ssize(passages))];
  const std::span<const Sighting> steps = std::span(lessons.steps).subspan(passage.first, passage.count);
  const Index span = passage.count - 1;
  const Sighting& middle = steps[random.uniform() < at_an_end ? span * random.below(2) : 1 + random.below(span - 1)];
  const double duration = steps[span].time - steps[0].time;
  const auto beyond = [&](const Sighting& further, const Sighting& end) -> BridgeFrames::Beyond {
    if (further.row < 0 || random.uniform() < withheld) return {};
    return {row_span(inputs, further.row), std::abs(further.time - end.time) / duration};
  };
  return {{row_span(inputs, steps[0].row), row_span(inputs, steps[span].row), beyond(passage.before, steps[0]),
           beyond(passage.after, steps[span])},
          (middle.time - steps[0].time) / duration,
          middle.row};
}

Bridge train_bridge(const Lessons& lessons, const Representation& representation, Fitting& fitting) {
  const FitOptions& options = fitting.options;
  const MatrixF& features = lessons.features;
  Bridge bridge{Chart<float>(ChartKind::outline, representation, 1)};
  bridge.chart.standardise(select_rows(features, core::Random(0, "bridge sample").sample(features.rows(), 5000)));
  const MatrixF inputs = to_inputs(bridge.chart, features, fitting.execution.threads);
  const std::array<Index, 5> widths{bridge.input_width(true), 144, 144, 144, bridge.chart.width};
  bridge.network = {widths, nn::Activation::silu, core::Random(options.seed, "bridge")};

  // In-between frames are judged by their tangents as much as by their area.
  const OutlineWeights weights{.slide = 0.3, .steps = 3, .gaps = 1.0};
  const auto loss = [&](std::span<const Passage> passages, Tape<float>& tape, core::Random& random, Index count) {
    const Var<float> batch = tape.matrix(count, widths[0]);
    const std::span<Index> answers = tape.scratch<Index>(count);
    const std::span<Example> examples = tape.scratch<Example>(count);
    for (Example& example : examples) {
      example = draw_example(lessons, passages, inputs, random);
      const auto& [first, last, before, after] = example.frames;
      for (const std::span<const float> frame : {first, last, before.shape, after.shape}) core::prefetch(frame);
    }
    for (Index i = 0; i < count; ++i) {
      Bridge::write_input(examples[i].frames, examples[i].fraction, batch.value.span(i));
      answers[i] = examples[i].answer;
    }
    return bridge.chart.loss(bridge.network(batch), features, answers, weights);
  };
  const double steps = options.bridge_effort * std::min(80 * std::sqrt(lessons.frames_taught), 16'000.0);
  Training training = fitting.short_training("bridge", bridge.network, std::lround(steps));
  training.loss = [&](Shard& shard, std::span<Var<float>> terms) {
    terms[0] = loss(lessons.taught, shard.tape, shard.random, shard.rows);
  };
  training.validate = [&] {
    return mean_loss(0, 2048, fitting.execution.threads, [&](Tape<float>& tape, std::span<const Index> rows) {
      core::Random random(0, "bridge validation", rows[0]);
      return loss(lessons.held_out, tape, random, std::ssize(rows));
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
  std::erase_if(scores, [&](const TrialScore& score) {
    const double own = std::clamp(score.uncertainty, Bridge::uncertainties.front() / 2, Bridge::uncertainties.back());
    return score.known_sides != known_sides || std::abs(std::log2(own / uncertainty)) >= 0.7;
  });
  return scores;
}

/// The weight whose gain over the plain path is surest. NaN if the trials are too few to tell.
double earned_weight(std::span<const TrialScore> scores) {
  constexpr std::size_t least_trials = 10;
  constexpr double standard_errors = 1.5;  // That are taken off each gain, so that luck earns nothing.
  constexpr double slight_harm = 0.05;     // In IoU.
  if (scores.size() < least_trials) return NAN;
  double plain_error = 0.0;
  for (const TrialScore& score : scores) plain_error += score.errors[0] / static_cast<double>(scores.size());

  double best_gain = 0.0;
  double best_weight = 0.0;
  for (std::size_t w = 1; w < tried_weights.size(); ++w) {
    std::vector<double> gains;
    for (const TrialScore& score : scores) gains.push_back(score.errors[0] - score.errors[w]);
    const double gain = core::mean(gains) - standard_errors * core::standard_deviation(gains) / std::sqrt(gains.size());
    // A better mean does not make up for spoiling more than one frame in fifty.
    const bool spoils = -core::quantile(gains, 0.02) > std::max(slight_harm, plain_error / 2);
    if (gain <= best_gain || spoils) continue;
    best_gain = gain;
    best_weight = tried_weights[w];
  }
  return best_weight;
}

void weigh_bridge(Bridge& bridge, const Lessons& lessons, const Representation& representation, Fitting& fitting) {
  std::vector<TrialScore> scores(lessons.trials.size());
  core::parallel_blocks(std::ssize(scores), 1, fitting.execution, "scoring the bridge", [&](Index i, Index /*end*/) {
    scores[i] = score_trial(lessons.trials[i], lessons.scene, bridge, representation);
  });
  MatrixF& trust = bridge.trust.emplace(3, Bridge::uncertainties.size());
  for (const Index row : {0, 1, 2}) {
    for (Index k = 0; k < trust.cols(); ++k) {
      // Where nothing was tried, it keeps what it earned against a surer path.
      const double weight = earned_weight(trials_like(scores, Bridge::uncertainties[k], row));
      trust(row, k) = !std::isnan(weight) ? static_cast<float>(weight) : k > 0 ? trust(row, k - 1) : 0.0F;
    }
  }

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

std::optional<Bridge> fit_bridge(const Lessons& lessons, const Representation& representation, Fitting& fitting) {
  if (!lessons.hindrance.empty()) {
    fitting.summary.remarks.push_back("in-between frames are not learned, since " + lessons.hindrance);
  }
  if (lessons.taught.empty()) return std::nullopt;
  Bridge bridge = train_bridge(lessons, representation, fitting);
  weigh_bridge(bridge, lessons, representation, fitting);
  return bridge;
}

}  // namespace shrom
