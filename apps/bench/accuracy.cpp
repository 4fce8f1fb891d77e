#include <shrom/core/statistics.hpp>
#include <shrom/design.hpp>
#include <shrom/eval/embedding.hpp>
#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/distances.hpp>
#include <shrom/io/shapes_file.hpp>
#include <shrom/protocols.hpp>
#include <shrom/reconstruction.hpp>

#include "benchmarks.hpp"
#include "jet/campaign.hpp"

namespace shrom::cli {
namespace {

/// Frames of unseen shots, as the camera gives them and as they were.
struct Unseen {
  Shapes truth;
  Shapes seen;

  Unseen(jet::CampaignOptions plan, double noise, int threads) {
    plan.seed = unseen_seed;
    truth = jet::simulate(jet::plan_campaign(plan), 0.3, {threads});
    seen = noise > 0.0 ? jet::photograph(truth, {.noise = noise}, unseen_seed, threads) : truth;
  }
};

jet::CampaignOptions films_of(Index films, Index frames) {
  return {.frames = films * frames, .frames_per_shot = frames, .filmed = true};
}

Option noise_option(double& noise) { return option("noise", noise, {0, 10}, "of the camera, in pixels"); }

template <class Condition>
double share_of(Index count, const Condition& holds) {
  return static_cast<double>(std::ranges::count_if(core::iota(count), holds)) / static_cast<double>(count);
}

Json summarise(const std::vector<TopologyStep>& steps, const std::function<bool(const TopologyStep&)>& wanted) {
  std::vector<double> sizes;
  std::vector<double> around;
  std::vector<double> median;
  for (const TopologyStep& step : steps) {
    if (!wanted(step)) continue;
    sizes.push_back(step.step);
    around.push_back(step.over_around);
    median.push_back(step.over_median);
  }
  return Json()
      .set("changes", sizes.size())
      .set("step", core::mean(sizes))
      .set("over_around_mean", core::mean(around))
      .set("over_around_median", core::median(around))
      .set("over_around_p90", core::quantile(around, 0.9))
      .set("over_median_median", core::median(median));
}

void run_break_up(Call& call) {
  double noise = 0.0;
  const auto paths = call.parse({{"Options", {noise_option(noise)}}}, 2, 2);
  const Model model = Model::load(paths[0]);
  const Execution execution{call.execution().threads};
  for (const Index frames : {500, 2000}) {
    const Unseen films(films_of(24, frames), noise, execution.threads);
    const std::vector<TopologyStep> steps = topology_steps(model, films.seen, films.truth, execution);
    call.json.set(text("all_", frames), summarise(steps, [](const TopologyStep&) { return true; }));
    if (frames != 500) continue;
    call.json.set("pinch_off_500", summarise(steps, [](const TopologyStep& step) { return step.pinch_off; }));
    call.json.set("coalescence_500", summarise(steps, [](const TopologyStep& step) { return !step.pinch_off; }));
  }

  const Unseen frames({.frames = 3000, .frames_per_shot = 10}, noise, execution.threads);
  const auto judge = [&](const Representation& representation, const Codec& codec) {
    const Reconstruction back = reconstruct(representation, codec, frames.seen, execution);
    const Shapes& shapes = back.decoded;
    const ShapeView all{shapes.points.data(), shapes.contour_offsets};
    const std::vector<double> overlaps = ious(shapes, frames.truth);
    const MatrixF features = representation.to_features(frames.seen, execution).values;
    return Json()
        .set("iou_mean", core::mean(overlaps))
        .set("iou_median", core::median(overlaps))
        .set("mse", core::mean(back.mse))
        .set("bodies_right",
             share_of(shapes.size(), [&](Index i) { return shapes[i].bodies() == frames.truth[i].bodies(); }))
        .set("crossing", share_of(all.bodies(), [&](Index b) { return !geometry::is_simple(all.body(b)); }))
        .set("knn_overlap",
             eval::knn_overlap(features.leftCols(representation.curve_width()), encode(codec, features)));
  };
  call.json.set("model", judge(model.representation, model.codec));
  Representation tangled = model.representation;
  tangled.options.untangle = false;
  call.json.set("model_without_untangling", judge(tangled, model.codec));
  const Shapes corpus = io::read_shapes(paths[1]);
  const Baseline xy = fit_baseline(corpus, core::iota(corpus.size()), model.representation, FeatureKind::xy,
                                   model.dimension(), execution);
  call.json.set("pca_xy", judge(xy.representation, xy.codec));
  conclude(call);
}

void run_in_between(Call& call) {
  double noise = 0.0;
  Index count = 16;
  InterpolationOptions options;
  std::vector<Option> table = options_of(options);
  table.insert(table.end(), {noise_option(noise), option("films", count, {1, 1000}, "of 481 frames each")});
  const Model model = Model::load(call.parse({{"Options", table}}, 1, 1)[0]);
  const Execution execution{call.execution().threads};
  const Unseen films(films_of(count, 481), noise, execution.threads);
  for (const Index every : {120, 40, 10}) {
    const auto ours = run_protocol(model, films.seen, films.truth, {.every = every}, options, execution);
    const auto circle =
        run_protocol(model, films.seen, films.truth, {.every = every}, {Scheme::great_circle}, execution);
    for (const Regime regime : {Regime::all, Regime::transition}) {
      const auto r = static_cast<std::size_t>(regime);
      call.json.set(text(regime_names[r], "_", every), Json()
                                                           .set("geodesic", ours[r].geodesic)
                                                           .set("great_circle", circle[r].geodesic)
                                                           .set("ratio", ours[r].geodesic / circle[r].geodesic)
                                                           .set("iou", ours[r].iou)
                                                           .set("great_circle_iou", circle[r].iou));
    }
  }
  conclude(call);
}

/// The means and medians of the values of all shapes, and of those with a solidity under 0.9.
Json by_solidity(const std::vector<double>& values, const Shapes& shapes) {
  std::vector<double> hard;
  for (Index i = 0; i < std::ssize(values); ++i) {
    if (geometry::solidity(shapes[i]) < 0.9) hard.push_back(values[i]);
  }
  return Json()
      .set("mean", core::mean(values))
      .set("median", core::median(values))
      .set("hard_mean", core::mean(hard))
      .set("hard_median", core::median(hard));
}

void run_waveforms(Call& call) {
  Index targets = 60;
  const auto paths = call.parse({{"Options", {option("targets", targets, {1, 3000}, "to design for")}}}, 2, 2);
  const Model model = Model::load(paths[0]);
  require(model.parameter_map.has_value(), "the model has no network that predicts");
  const ParameterMap& map = *model.parameter_map;
  require(map.names.size() == jet::parameter_names.size() + 1, "the model was not fitted on a simulated campaign");
  const Execution execution{call.execution().threads};
  const Shapes truth = Unseen({.frames = 3000, .frames_per_shot = 5}, 0.0, execution.threads).truth;
  const Matrix settings = parameters_with_time(truth);
  const Prediction predicted = predict(model, settings, execution);
  const std::vector<double> overlaps = ious(predicted.shapes, truth, true);
  const MatrixF codes = model.encode(truth, execution).z;
  std::vector<Index> hard = core::iota(truth.size());
  std::erase_if(hard, [&](Index i) { return geometry::solidity(truth[i]) >= 0.9; });
  const auto is_covered = [&](Index i) { return 1 - overlaps[i] <= predicted.errors[i]; };
  call.json.set("r2", explained_variance(predicted.codes, codes));
  call.json.set("hard_r2", explained_variance(select_rows(predicted.codes, hard), select_rows(codes, hard)));
  call.json.set("predicted_iou", by_solidity(overlaps, truth)).set("covered", share_of(truth.size(), is_covered));
  call.json.set("hard_covered", share_of(std::ssize(hard), [&](Index k) { return is_covered(hard[k]); }));
  call.json.set("flagged", share_of(truth.size(), [&](Index i) { return predicted.outside[i]; }));

  // The recorded frame whose parameters and time are nearest, each measured by its range.
  const Shapes corpus = io::read_shapes(paths[1]);
  const MatrixF recorded = map.to_inputs(parameters_with_time(corpus));
  const knn::Neighbours found = knn::VpTree(recorded).search(map.to_inputs(settings), 1);
  const std::vector<Index> nearest(found.indices.data(), found.indices.data() + found.indices.size());
  call.json.set("nearest_frame_iou", by_solidity(ious(corpus.select(nearest), truth, true), truth));

  // Every setting that design returns is put through the solver.
  const Shapes wanted = truth.select(core::Random(0, "targets").sample(truth.size(), targets));
  std::vector<jet::Shot> shots;
  std::vector<Index> target_of;
  const double seconds = seconds_of([&] {
    for (Index t = 0; t < wanted.size(); ++t) {
      const Matrix best = design(model, wanted[t], {}, execution).parameters;
      for (const auto row : best.rowwise()) {
        jet::Shot& shot = shots.emplace_back(jet::Shot{.times = {row[row.size() - 1]}});
        std::copy_n(row.begin(), shot.waveform.size(), shot.waveform.begin());
        target_of.push_back(t);
      }
    }
  });
  const Shapes goals = wanted.select(target_of);
  call.json.set("designed_iou", by_solidity(ious(jet::simulate(shots, 0.3, execution), goals, true), goals));
  call.json.set("design_seconds_each", seconds / static_cast<double>(wanted.size()));
  conclude(call);
}

}  // namespace

const Command break_up_command{"break-up", "MODEL CORPUS", "how the latent crosses pinch-off, and how shapes come back",
                               "On 24 unseen films and 3,000 unseen frames, beside PCA on x, y of the corpus.",
                               run_break_up};
const Command in_between_command{"in-between", "MODEL", "interpolation beside the great circle",
                                 "On unseen films, against noise-free truth, with regular anchors only.",
                                 run_in_between};
const Command waveforms_command{"waveforms", "MODEL CORPUS", "prediction beside the nearest recorded frame, and design",
                                "On unseen shots. The figures marked hard are of shapes with a solidity under 0.9.",
                                run_waveforms};

}  // namespace shrom::cli
