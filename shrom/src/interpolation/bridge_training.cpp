#include <shrom/codec.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/overlap.hpp>

#include "bridge_route.hpp"
#include "group_path.hpp"
#include "lessons.hpp"

namespace shrom {
namespace {

/// The rows of a passage's two ends, and of a frame between them or at an end.
struct Triple {
  Index first, middle, last;
  double fraction;
};

Triple draw_triple(const Lessons& lessons, std::span<const Passage> passages, core::Random& random) {
  constexpr double at_an_end = 0.2;  // So that it learns to return the frames themselves.
  const Passage& passage = passages[random.below(std::ssize(passages))];
  const std::span<const Lessons::Step> steps = std::span(lessons.steps).subspan(passage.first, passage.count);
  const Index span = passage.count - 1;
  const Lessons::Step& middle =
      steps[random.uniform() < at_an_end ? span * random.below(2) : 1 + random.below(span - 1)];
  return {steps[0].row, middle.row, steps[span].row,
          (middle.time - steps[0].time) / (steps[span].time - steps[0].time)};
}

Bridge train_bridge(const Lessons& lessons, const Representation& representation, Fitting& fitting) {
  const FitOptions& options = fitting.options;
  const MatrixF& features = lessons.features;
  Bridge bridge{Chart<float>(ChartKind::outline, representation, 1)};
  bridge.chart.standardise(select_rows(features, core::Random(0, "bridge sample").sample(features.rows(), 5000)));
  const MatrixF inputs = to_inputs(bridge.chart, features, fitting.execution.threads);
  const std::array<Index, 5> widths{bridge.input_width(), 144, 144, 144, bridge.chart.width};
  bridge.network = {widths, nn::Activation::silu, core::Random(options.seed, "bridge")};

  // In-between frames are judged by their tangents as much as by their area.
  const OutlineWeights weights{.slide = 0.3, .steps = 3, .gaps = 1.0};
  const auto loss = [&](std::span<const Passage> passages, Tape<float>& tape, core::Random& random, Index count) {
    const Var<float> batch = tape.matrix(count, widths[0]);
    const std::span<Index> answers = tape.scratch<Index>(count);
    const std::span<Triple> triples = tape.scratch<Triple>(count);
    for (Triple& triple : triples) {
      triple = draw_triple(lessons, passages, random);
      for (const Index end : {triple.first, triple.last}) core::prefetch(row_span(inputs, end));
    }
    for (Index i = 0; i < count; ++i) {
      const Triple& triple = triples[i];
      Bridge::write_input(row_span(inputs, triple.first), row_span(inputs, triple.last), triple.fraction,
                          batch.value.span(i));
      answers[i] = triple.middle;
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
  const BridgeRoute route(bridge, representation, keyframes.start(), keyframes.end(), scene.pixel_size.value_or(0.0));
  const Gauge gauge{scene.axis ? std::optional(scene.axis->direction) : std::nullopt};
  const GroupPath path(scene, keyframes, gauge, std::cref(route));
  TrialScore score{path.uncertainty(), keyframes.known_sides()};
  for (std::size_t w = 0; w < tried_weights.size(); ++w) {
    score.errors[w] = 1 - iou(path(trial.fraction, tried_weights[w] * route.familiarity()), trial.truth);
  }
  return score;
}

/// The weight whose gain over the plain path is surest, among the trials within a factor of 1.6 of this uncertainty.
/// NaN if they are too few to tell.
double earned_weight(std::span<const TrialScore> scores, double uncertainty, Index known_sides) {
  constexpr std::size_t least_trials = 10;
  constexpr double standard_errors = 1.5;  // That are taken off each gain, so that luck earns nothing.
  double best_gain = 0.0;
  double best_weight = 0.0;
  for (std::size_t w = 1; w < tried_weights.size(); ++w) {
    std::vector<double> gains;
    for (const TrialScore& score : scores) {
      const double own = std::clamp(score.uncertainty, Bridge::uncertainties.front() / 2, Bridge::uncertainties.back());
      if (score.known_sides == known_sides && std::abs(std::log2(own / uncertainty)) < 0.7)
        gains.push_back(score.errors[0] - score.errors[w]);
    }
    if (gains.size() < least_trials) return NAN;
    const double gain = core::mean(gains) - standard_errors * core::standard_deviation(gains) / std::sqrt(gains.size());
    if (gain <= best_gain) continue;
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
      const double weight = earned_weight(scores, Bridge::uncertainties[k], row);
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
