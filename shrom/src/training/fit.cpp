// The stages of a fit, in their order: see fit_model.

#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/fit.hpp>
#include <shrom/io/file.hpp>

#include "elastic/elastic_fit.hpp"
#include "interpolation/bridge/bridge_data.hpp"
#include "surrogate/kriging/kriging_fit.hpp"
#include "surrogate/outcomes/record.hpp"
#include "surrogate/parameter_map_fit.hpp"
#include "surrogate/prediction_marks.hpp"
#include "surrogate/predictors.hpp"
#include "training/autoencoder.hpp"
#include "training/data/selection.hpp"
#include "training/fit_summary.hpp"
#include "training/latent_box.hpp"
#include "training/scores/dimension_choice.hpp"
#include "training/scores/held_out.hpp"

namespace shrom {
namespace {

/// Shapes enough for means, scales and principal components.
constexpr Index statistics_sample = 20'000;

template <class T>
std::size_t hash_of(const T* values, Index count) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(values), count * sizeof(T)});
}

/// Tells this corpus from any other.
std::string fingerprint_of(const Corpus& corpus, int threads) {
  const MatrixF& values = corpus.features.values;
  std::vector<std::size_t> hashes(values.rows());
  constexpr Index rows_a_task = 1024;
  core::parallel_blocks(values.rows(), rows_a_task, threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) hashes[i] = hash_of(values.row(i).data(), values.cols());
  });
  const Shapes& shapes = corpus.shapes;
  hashes.push_back(hash_of(corpus.features.poses.data(), values.rows()));
  hashes.push_back(hash_of(shapes.parameters.data(), shapes.parameters.size()));
  hashes.push_back(hash_of(shapes.time.data(), std::ssize(shapes.time)));
  for (const std::string& name : shapes.sequence) hashes.push_back(hash_of(name.data(), std::ssize(name)));
  return text(corpus.training, " ", hash_of(hashes.data(), std::ssize(hashes)));
}

std::shared_ptr<const ShapeGraph> graph_for(const Corpus& corpus, const std::string& fingerprint, GraphCache& cache,
                                            Fitting& fitting) {
  const FitOptions& options = fitting.options;
  if (options.lambda == 0.0 && options.rarity == 0.0) return nullptr;
  const std::string key = text(fingerprint, " ", options.neighbours, " ", static_cast<int>(options.distance.metric),
                               " ", options.distance.p, " ", options.graph_size);
  std::shared_ptr<const ShapeGraph>& graph = cache[key];
  if (!graph) {
    graph = std::make_shared<ShapeGraph>(
        build_graph(corpus.features.values.topRows(corpus.training), options, fitting.execution));
  }
  summarise_graph(*graph, corpus, options, fitting.summary);
  return graph;
}

void measure_latent(Model& model, const Corpus& corpus, const MatrixViewF& sample, int threads) {
  bound_latent(model, sample, threads);
  std::vector<double> sizes;
  for (const Pose& pose : corpus.features.poses) sizes.push_back(pose.size);
  model.typical_size = core::median(sizes);
}

/// The options for training `start` further: its own for all that shapes the model, the caller's for the rest.
FitOptions continued(FitOptions options, const FitOptions& start) {
  options.dim = start.dim;
  options.representation = start.representation;
  options.pod = start.pod;
  options.chart = start.chart;
  options.widths = start.widths;
  options.decoder_widths = start.decoder_widths;
  options.activation = start.activation;
  options.shortcut = start.shortcut;
  return options;
}

/// The options that a fit goes by.
FitOptions settled_options(FitOptions asked, const Model* start) {
  if (start != nullptr) {
    require(!asked.elastic && !start->options.elastic, "a model cannot be trained further under option ",
            "`metric=elastic`, since its map would be laid out anew; fit the old and the new shapes together");
    return continued(asked, start->options);
  }
  if (asked.elastic) asked.representation.remove_rotation = true;
  return asked;
}

/// Keeps the networks that could not be trained on the new shapes.
void inherit(Model& model, const Model& start, std::vector<std::string>& remarks) {
  if (!model.bridge && start.bridge) {
    model.bridge = start.bridge;
    remarks.emplace_back("the earlier model's bridge is kept");
  }
  if (!model.kriging && !model.parameter_map) model.kriging = start.kriging;
  if (!model.outcomes) model.outcomes = start.outcomes;
  if (!model.parameter_map && start.parameter_map) {
    model.parameter_map = start.parameter_map;
    remarks.emplace_back("the earlier model's prediction is kept");
  }
}

/// The checkpoint of this fit, for a model that has its options and landmarks so far.
Checkpoint open_checkpoint(const Model& model, const std::string& fingerprint, const FitControl& control) {
  const std::filesystem::path& path = control.checkpoint;
  if (path.empty()) return {};
  const std::size_t start = control.start ? hash_of(control.start->latent_low.data(), model.options.dim) : 0;
  Checkpoint checkpoint(path, text(version(), " ", fingerprint, " ", start, "\n", spell_options(model.options)));
  if (checkpoint.resumed()) {
    control.execution.tell({"resumed", text("Resuming from ", path.string(), ".")});
  } else if (std::filesystem::exists(path)) {
    control.execution.tell(
        {"other-checkpoint", text(path.string(), " is of other shapes or options; starting afresh.")});
  }
  // The landmarks are most of a model's file, so a disk without room for them is found out before training.
  io::check_writable(path, model.landmarks.features.size() * Index{sizeof(float)});
  return checkpoint;
}

/// Of a model that is trained further, only what both fits held out is known to be unseen.
void keep_unseen_by(const Model& start, Model& model, std::vector<std::string>& remarks) {
  const auto is_unknown = [&](Index hash) {
    return !start.held_out_hashes || !std::ranges::binary_search(*start.held_out_hashes, hash);
  };
  if (model.held_out_hashes && std::erase_if(*model.held_out_hashes, is_unknown) > 0) {
    remarks.emplace_back("held-out shapes that the earlier model was trained on, if there are any, flatter the scores");
  }
}

/// Gives the model its representation, with the number of points that was chosen for it.
void adopt_representation(Model& model, const Representation& representation) {
  model.representation = representation;
  model.options.representation.points = representation.options.points;
  const Index width = representation.width();
  require(model.options.dim <= std::min(width, 2 * representation.options.points), "dim is ", model.options.dim,
          ", but a shape has only ", width, " features");
}

/// The given frames that the bridge may follow. It needs whole frames, also where the corpus is of single bodies.
Split frames_for_bridge(const Selection& selection, const Corpus& corpus) {
  return selection.single_bodies ? Split{selection.frames} : Split{corpus.unscored, corpus.scored};
}

Landmarks choose_landmarks(const Corpus& corpus, const MatrixViewF& sample, const FitOptions& options, int threads) {
  constexpr Index least_components = 31;  // With the column that Landmarks::nearest adds, they fill whole vectors.
  const Index components = std::min(sample.cols(), std::max(least_components, options.dim));
  return {corpus.sample(options.landmarks), core::fit_pca(sample, components, threads)};
}

/// Gives the model its codec, latent box and typical size. `trained` is the corpus with any earlier model's landmarks.
void fit_latent(Model& model, const Corpus& corpus, const Corpus& trained, const MatrixViewF& sample,
                const std::string& fingerprint, const FitControl& control, Fitting& fitting) {
  const FitOptions& options = model.options;
  const int threads = control.execution.threads;
  if (options.pod) {
    model.codec = pod_codec(model.landmarks.pca, model.representation, options.dim);
    measure_latent(model, corpus, sample, threads);
    return;
  }
  try {
    if (options.elastic) {
      model.codec = fit_elastic_codec(model.landmarks.features, model.representation, fitting);
    } else {
      GraphCache own_graphs;
      const auto graph = graph_for(trained, fingerprint, control.graphs ? *control.graphs : own_graphs, fitting);
      const Codec* const start = control.start ? &control.start->codec : nullptr;
      model.codec = fit_autoencoder(trained, sample, start, graph.get(), fitting);
    }
    measure_latent(model, corpus, sample, threads);
  } catch (const Diverged&) {
    fitting.checkpoint.discard();  // Resuming would only diverge again.
    throw;
  }
}

/// `expendable` is null, or `given` itself.
Model fit_model(const Shapes& given, Shapes* expendable, const FitOptions& asked, const FitControl& control) {
  const Model* const start = control.start;
  const Execution& execution = control.execution;
  const int threads = execution.threads;
  Model model{settled_options(asked, start)};
  const FitOptions& options = model.options;
  validate(options);

  // Choose the shapes, and hold some out.
  const Selection selection = select_shapes(given, options, control);
  adopt_representation(model, selection.representation);
  Corpus corpus(*selection.shapes, selection.rows, model.representation, options);
  model.domain = start ? start->domain : geometry::Domain();
  model.domain.take_over(corpus.shapes);

  // These read the outlines, whose memory the features then take over.
  const Baseline xy = fit_xy_baseline(corpus, options.dim, threads);
  const BridgeData films =
      gather_bridge_data(given, frames_for_bridge(selection, corpus), model.representation, options, execution);
  KrigingFit runs = fit_kriging(corpus, options, execution);
  Summary of_outcomes;
  if (options.map_effort > 0.0) model.outcomes = fit_outcomes(given, of_outcomes, execution);
  model.held_out_hashes = corpus.held_out_hashes(threads);
  corpus.compute_features(selection.single_bodies ? selection.single_bodies.get() : expendable, execution);

  // An earlier model's landmarks are trained on too, so that it does not forget its shapes.
  const auto old_and_new = start ? std::optional(corpus.with_rows(start->landmarks.features)) : std::nullopt;
  const Corpus& trained = old_and_new ? *old_and_new : corpus;
  const MatrixF sample = trained.sample(statistics_sample);
  model.landmarks = choose_landmarks(trained, sample, options, threads);

  const std::string fingerprint = fingerprint_of(trained, threads);
  Fitting fitting{options, execution, open_checkpoint(model, fingerprint, control),
                  summarise_corpus(selection, corpus, given.size(), options)};
  fitting.summary.figures.merge(of_outcomes.figures);
  std::ranges::move(of_outcomes.remarks, std::back_inserter(fitting.summary.remarks));
  if (start) keep_unseen_by(*start, model, fitting.summary.remarks);

  // Train the three parts, and score the result.
  fit_latent(model, corpus, trained, sample, fingerprint, control, fitting);
  model.bridge = fit_bridge(films, model.representation, fitting);
  model.parameter_map = fit_parameter_map(corpus, model.codec, fitting);
  adopt_kriging(std::move(runs), model, fitting.summary, threads);
  if (start) inherit(model, *start, fitting.summary.remarks);
  model.parameters = find_parameters(model);
  score_held_out(model, xy, corpus, fitting);
  model.summary = std::move(fitting.summary);
  return model;
}

Model fit_with_any_dimension(const Shapes& given, Shapes* expendable, FitOptions asked, const FitControl& control) {
  if (asked.dim != FitOptions::auto_dim || control.start != nullptr)
    return fit_model(given, expendable, asked, control);
  const DimensionChoice choice = choose_dimension(given, asked, control);
  asked.dim = choice.dimension;
  Model model = fit_model(given, expendable, asked, control);
  model.summary.remarks.push_back(choice.reason);
  return model;
}

}  // namespace

FitOptions further_options(const Model& start) {
  FitOptions options = start.options;
  options.steps = 0;
  return options;
}

Model fit(const Shapes& shapes, const FitOptions& asked, const FitControl& control) {
  if (has_prediction_marks(shapes)) return fit(Shapes(shapes), asked, control);
  return fit_with_any_dimension(shapes, nullptr, asked, control);
}

Model fit(Shapes&& shapes, const FitOptions& asked, const FitControl& control) {
  Shapes own = std::move(shapes);
  if (has_prediction_marks(own)) {
    drop_prediction_marks(own);
    control.execution.tell(
        {"prediction-marks", "error_bound and outside come from a prediction, and are not learned from."});
  }
  return fit_with_any_dimension(own, &own, asked, control);
}

}  // namespace shrom
