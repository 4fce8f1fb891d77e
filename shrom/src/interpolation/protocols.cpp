#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/distances.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry_workspace.hpp>
#include <shrom/protocols.hpp>

#include <numbers>

namespace shrom {
namespace {

constexpr Index nearby = 5;  // Frames on each side.

/// The sequences of a file, without their empty frames, and the number of bodies in every frame.
struct Footage {
  std::vector<std::vector<Index>> sequences;
  std::vector<Index> bodies;

  Footage(const Shapes& observed, const Shapes& truth) : sequences(observed.sequences()), bodies(truth.size()) {
    require(truth.size() == observed.size(), truth.source, ": the truth has ", truth.size(),
            " frames, and the sequence ", observed.size());
    geometry::Cleaner clean;
    for (std::vector<Index>& frames : sequences) {
      std::erase_if(frames, [&](Index i) { return observed[i].bodies() == 0 || truth[i].bodies() == 0; });
      for (const Index i : frames)
        bodies[i] = with_place([&] { return truth.place(i); }, [&] { return clean(truth[i]).bodies(); });
    }
  }

  /// Whether the number of bodies changes from frame k of the sequence to the next.
  [[nodiscard]] bool changes(std::span<const Index> frames, Index k) const {
    return k >= 0 && k + 1 < std::ssize(frames) && bodies[frames[k]] != bodies[frames[k + 1]];
  }
};

std::vector<Regime> regimes_of(const Footage& footage, std::span<const Index> frames, const Representation& common,
                               const MatrixF& srvfs) {
  const Index n = std::ssize(frames);
  std::vector<double> rates;
  for (Index k = 0; k < n; ++k) {
    const Index from = std::max<Index>(0, k - nearby);
    const Index to = std::min(n - 1, k + nearby);
    rates.push_back(common.geodesic(row_span(srvfs, from), row_span(srvfs, to)) / static_cast<double>(to - from));
  }
  const double usual = core::mean(rates);
  std::vector<Regime> regimes;
  for (Index k = 0; k < n; ++k) {
    regimes.push_back(rates[k] > usual ? Regime::deforming : Regime::relaxed);
    for (Index j = k - nearby; j < k + nearby; ++j) {
      if (footage.changes(frames, j)) regimes[k] = Regime::transition;
    }
  }
  return regimes;
}

/// Many small sequences cut from one, the moments asked of each, and the frame that each answer is scored against.
struct Trials {
  std::vector<Index> anchors;
  std::vector<std::string> anchor_sequences;
  Moments moments;
  std::vector<Index> targets;

  void anchor(Index k, Index trial) {
    anchors.push_back(k);
    anchor_sequences.push_back(std::to_string(trial));
  }
  void ask(double time, Index trial, Index target) {
    moments.time.push_back(time);
    moments.sequence.push_back(std::to_string(trial));
    targets.push_back(target);
  }
};

Trials plan_trials(const Footage& footage, std::span<const Index> frames, std::span<const double> times,
                   const ProtocolOptions& options) {
  const Index n = std::ssize(frames);
  Trials trials;
  for (Index k = 0; k < n; ++k) {
    if (options.protocol == Protocol::held_out) {
      const bool beside_change = footage.changes(frames, k - 1) || footage.changes(frames, k);
      const bool is_anchor = k % options.every == 0 || k == n - 1 || (options.boundary_anchors && beside_change);
      if (is_anchor) {
        trials.anchor(k, 0);
      } else {
        trials.ask(times[k], 0, k);
      }
    } else if (options.protocol == Protocol::adjacent && k + 1 < n) {
      for (const Index end : {k, k + 1}) {
        trials.anchor(end, k);
        trials.ask((times[k] + times[k + 1]) / 2, k, end);
      }
    } else if (options.protocol == Protocol::leave_one_out && k > 0 && k + 1 < n) {
      // A knot's pull on a spline falls almost fourfold with each knot between, so further frames change nothing.
      constexpr Index reach = 8;
      for (Index j = std::max<Index>(0, k - reach); j < std::min(n, k + reach + 1); ++j) {
        if (j != k) trials.anchor(j, k);
      }
      trials.ask(times[k], k, k);
    }
  }
  return trials;
}

/// A path that overshoots can decode to an outline without area. Its row is zero, and it scores a right angle.
MatrixF answer_srvfs(const Representation& common, const Shapes& answers, const Execution& execution) {
  std::vector<Index> sound = core::iota(answers.size());
  std::erase_if(sound, [&](Index i) { return !geometry::has_body(answers[i]); });
  const MatrixF values = common.to_features(answers, sound, execution).values;
  MatrixF srvfs = MatrixF::Zero(answers.size(), values.cols());
  for (Index k = 0; k < values.rows(); ++k) srvfs.row(sound[k]) = values.row(k);
  return srvfs;
}

/// The errors of each answer against its target, which is a position in `frames` and a row of `true_srvfs`.
std::vector<PathErrors> score_answers(const Shapes& answers, std::span<const Index> targets, const Shapes& truth,
                                      std::span<const Index> frames, const Representation& common,
                                      const MatrixF& true_srvfs, const Execution& execution) {
  const MatrixF srvfs = answer_srvfs(common, answers, execution);
  std::vector<PathErrors> errors(answers.size());
  core::parallel_for(answers.size(), execution.threads, [&](Index i) {
    const ShapeView target = truth[frames[targets[i]]];
    const auto [hausdorff, chamfer] = geometry::outline_distances(answers[i], target);
    const double angle = srvfs.row(i).isZero(0) ? std::numbers::pi / 2
                                                : common.geodesic(row_span(srvfs, i), row_span(true_srvfs, targets[i]));
    errors[i] = {1, angle, hausdorff, chamfer, iou(answers[i], target)};
  });
  return errors;
}

void add_errors(PathErrors& sum, const PathErrors& more) {
  sum.frames += more.frames;
  sum.geodesic += more.geodesic;
  sum.hausdorff += more.hausdorff;
  sum.chamfer += more.chamfer;
  sum.iou += more.iou;
}

}  // namespace

std::array<PathErrors, 4> run_protocol(const Model* model, const Shapes& observed, const Shapes& truth,
                                       const ProtocolOptions& protocol, const InterpolationOptions& options,
                                       const Execution& execution) {
  require(protocol.every >= 2, "anchors must be at least 2 frames apart, not ", protocol.every);
  const Footage footage(observed, truth);
  const Representation common{.has_gaps = false};
  const Execution quietly{execution.threads};
  std::array<PathErrors, 4> sums;
  for (const std::vector<Index>& frames : footage.sequences) {
    execution.report("scoring", &frames - footage.sequences.data(), std::ssize(footage.sequences));
    Shapes film = observed.select(frames);
    for (auto k = std::ssize(film.time); k < film.size(); ++k) film.time.push_back(static_cast<double>(k));
    const Trials trials = plan_trials(footage, frames, film.time, protocol);
    if (trials.targets.empty()) continue;
    Shapes anchors = film.select(trials.anchors);
    anchors.sequence = trials.anchor_sequences;
    const Shapes answers = interpolate(model, anchors, trials.moments, options, quietly);

    const MatrixF true_srvfs = common.to_features(truth, frames, quietly).values;
    const std::vector<PathErrors> errors =
        score_answers(answers, trials.targets, truth, frames, common, true_srvfs, quietly);
    const std::vector<Regime> regimes = regimes_of(footage, frames, common, true_srvfs);
    for (Index i = 0; i < answers.size(); ++i) {
      for (const Regime regime : {Regime::all, regimes[trials.targets[i]]}) {
        add_errors(sums[static_cast<std::size_t>(regime)], errors[i]);
      }
    }
  }
  require(sums[0].frames > 0, observed.source, ": no sequence is long enough to withhold a frame from");
  for (PathErrors& sum : sums) {
    for (double* value : {&sum.geodesic, &sum.hausdorff, &sum.chamfer, &sum.iou})
      *value /= static_cast<double>(sum.frames);
  }
  return sums;
}

std::vector<TopologyStep> topology_steps(const Model& model, const Shapes& observed, const Shapes& truth,
                                         const Execution& execution) {
  constexpr Index around = 20;  // Steps on each side, as TopologyStep says.
  const Footage footage(observed, truth);
  const MatrixF codes = model.encode(observed, execution.without_notices()).z;
  std::vector<TopologyStep> found;
  for (const std::vector<Index>& frames : footage.sequences) {
    std::vector<double> steps;
    for (std::size_t k = 1; k < frames.size(); ++k)
      steps.push_back((codes.row(frames[k]) - codes.row(frames[k - 1])).norm());
    for (Index k = 0; k < std::ssize(steps); ++k) {
      if (!footage.changes(frames, k)) continue;
      std::vector<double> others;
      for (Index j = std::max<Index>(0, k - around); j < std::min(std::ssize(steps), k + around + 1); ++j) {
        if (!footage.changes(frames, j)) others.push_back(steps[j]);
      }
      found.push_back({footage.bodies[frames[k + 1]] > footage.bodies[frames[k]], steps[k],
                       steps[k] / core::mean(others), steps[k] / core::median(steps)});
    }
  }
  return found;
}

}  // namespace shrom
