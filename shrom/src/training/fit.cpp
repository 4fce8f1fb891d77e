#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/fit.hpp>
#include <shrom/io/file.hpp>
#include <shrom/reconstruction.hpp>

#include "interpolation/bridge/lessons.hpp"
#include "surrogate/parameter_map_fit.hpp"
#include "surrogate/prediction_marks.hpp"
#include "training/autoencoder.hpp"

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
  core::parallel_blocks(values.rows(), 1024, threads, [&](Index begin, Index end) {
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
  auto& graph = cache[text(fingerprint, " ", options.neighbours, " ", static_cast<int>(options.distance.metric), " ",
                           options.distance.p, " ", options.graph_size)];
  if (!graph) {
    graph = std::make_shared<ShapeGraph>(
        build_graph(corpus.features.values.topRows(corpus.training), options, fitting.execution));
  }
  const Index size = std::ssize(graph->rows);
  std::vector<std::string>& remarks = fitting.summary.remarks;
  if (size < corpus.training)
    remarks.push_back(text("the neighbour graph is bounded to a sample of ", size, " shapes"));
  if (size < options.neighbours) remarks.push_back(text("neighbours is clamped to the ", size, " shapes in the graph"));
  if (graph->pieces > 1) {
    remarks.push_back(
        text("the neighbour graph has ", graph->pieces, " pieces; distances between them in the latent mean little"));
  }
  fitting.summary.figures["graph_shapes"] = static_cast<double>(size);
  fitting.summary.figures["graph_pieces"] = static_cast<double>(graph->pieces);
  return graph;
}

void measure_latent(Model& model, const Corpus& corpus, const MatrixViewF& sample, int threads) {
  model.bound_latent(sample, threads);
  std::vector<double> sizes;
  for (const Pose& pose : corpus.features.poses) sizes.push_back(pose.size);
  model.typical_size = core::median(sizes);
}

/// Scores the model and two linear baselines on the same held-out shapes.
void score_held_out(const Model& model, const Baseline& xy, const Corpus& corpus, Fitting& fitting) {
  if (corpus.held_out() == 0) return;
  const Execution quietly{fitting.execution.threads};
  std::vector<Index> rows = core::Random(0, "scored").sample(corpus.held_out(), 5000);
  for (Index& k : rows) k += corpus.seen();
  const Shapes held_out = corpus.outlines(rows, quietly.threads);
  const auto score = [&](const std::string& prefix, const Representation& representation, const Codec& codec) {
    const Reconstruction back = reconstruct(representation, codec, held_out, quietly);
    fitting.summary.figures[prefix + "iou_median"] = core::median(back.iou);
    fitting.summary.figures[prefix + "iou_mean"] = core::mean(back.iou);
    if (representation.options.kind != model.representation.options.kind) return;
    fitting.summary.figures[prefix + "reconstruction_mse"] = core::mean(back.mse);
    fitting.summary.figures[prefix + "geodesic_mean"] = core::mean(back.geodesic);
  };
  fitting.execution.report("scoring", 0, 1);
  score("", model.representation, model.codec);
  score("pod_", model.representation, pod_codec(model.landmarks.pca, model.representation, model.dimension()));

  score("pca_xy_", xy.representation, xy.codec);
  fitting.execution.report("scoring", 1, 1);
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

/// Keeps what the new shapes could not teach.
void inherit(Model& model, const Model& start, std::vector<std::string>& remarks) {
  if (!model.bridge && start.bridge) {
    model.bridge = start.bridge;
    remarks.emplace_back("the earlier model's bridge is kept");
  }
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

std::vector<Index> usable_rows(const Shapes& shapes, const Screening& screening, Index dimension, Bodies bodies) {
  std::vector<Index> rows = with_bodies(shapes, screening.kept(), bodies);
  const Index needed = std::max<Index>(4, dimension + 1);
  if (std::ssize(rows) >= needed) return rows;
  std::string cause;
  const auto rejected = std::ranges::find_if(screening.verdicts, [](Verdict v) { return v != Verdict::kept; });
  if (rejected != screening.verdicts.end()) {
    const Index i = rejected - screening.verdicts.begin();
    cause = text(" once screening has rejected ", shapes.size() - screening.count(Verdict::kept),
                 ", the first being shape ", shapes.name(i), " (", verdict_names[static_cast<int>(*rejected)], ", ",
                 shapes[i].all_points().size(), " points)");
  }
  refuse(shapes.heading(), "too few shapes: a latent of dimension ", dimension, " needs at least ", needed,
         ", and there are ", rows.size(), bodies == Bodies::any ? "" : " of that topology", cause);
}

/// What a fit learns from.
struct Material {
  const Shapes* shapes;  // The given ones, or their single bodies.
  Screening screening;
  std::vector<Index> rows;
  Representation representation;
  std::vector<std::string> remarks;
};

Material gather_material(const Shapes& shapes, Screening screening, const FitOptions& options, const Model* start) {
  std::vector<Index> rows = usable_rows(shapes, screening, options.dim, options.bodies);
  Representation representation =
      start ? start->representation : Representation::fit(shapes, rows, options.representation);
  return {&shapes, std::move(screening), std::move(rows), std::move(representation)};
}

Index count_crowded(const Material& material) {
  return std::ranges::count_if(material.rows,
                               [&](Index i) { return material.representation.is_too_crowded((*material.shapes)[i]); });
}

/// The single bodies of frames that are too crowded for one code. `bodies` gets to hold them.
Material split_material(const Material& frames, Shapes& bodies, const FitOptions& options, const FitControl& control) {
  bodies = split_bodies(frames.shapes->select_named(frames.rows));
  const Screening screening = screen(bodies, options.screening, options.representation, control.execution);
  Material material = gather_material(bodies, screening, options, control.start);
  material.representation.of_single_bodies |= control.start == nullptr;
  material.remarks.push_back(text(count_crowded(frames), " of ", frames.rows.size(), " frames have more than ",
                                  frames.representation.most_bodies(),
                                  " bodies, too many for one code, so the model learns from the ", material.rows.size(),
                                  " single bodies and their tracks; encode them with option `split-bodies`"));
  return material;
}

void leave_out_crowded(Material& material) {
  const Representation& representation = material.representation;
  const auto count =
      std::erase_if(material.rows, [&](Index i) { return representation.is_too_crowded((*material.shapes)[i]); });
  if (count == 0) return;
  material.remarks.push_back(text(count, " frames are left out, since one code cannot hold their more than ",
                                  representation.most_bodies(), " bodies"));
}

/// Says which columns the fit cannot use.
void remark_on_text(const Shapes& shapes, std::vector<std::string>& remarks) {
  if (!shapes.label.empty())
    remarks.emplace_back("the labels are not learned from; they serve to judge and colour the map");
  for (const geometry::Note& note : shapes.notes) {
    const auto is_text = [](const std::string& value) { return !value.empty() && !io::is_number(value); };
    const auto example = std::ranges::find_if(note.values, is_text);
    remarks.push_back(text("the column ", note.name, " is not learned from, since it holds text",
                           example == note.values.end() ? ""
                                                        : text(", such as ", io::excerpt(*example), " for shape ",
                                                               shapes.name(example - note.values.begin()))));
  }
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

/// `expendable` is null, or `given` itself.
Model fit_model(const Shapes& given, Shapes* expendable, const FitOptions& asked, const FitControl& control) {
  constexpr double crowded_share = 0.1;  // Of the frames. Fewer can be done without.
  Model model{control.start ? continued(asked, control.start->options) : asked};
  const FitOptions& options = model.options;
  const Execution& execution = control.execution;
  validate(options);
  const Screening screening =
      control.screening ? *control.screening : screen(given, options.screening, options.representation, execution);
  const Material frames = gather_material(given, screening, options, control.start);
  const bool splits =
      static_cast<double>(count_crowded(frames)) >= crowded_share * static_cast<double>(frames.rows.size());
  Shapes bodies;
  Material material = splits ? split_material(frames, bodies, options, control) : frames;
  leave_out_crowded(material);
  const Shapes& shapes = *material.shapes;
  const std::vector<Index>& rows = material.rows;
  if (splits) expendable = &bodies;

  model.representation = material.representation;
  model.options.representation.points = model.representation.options.points;
  const Index width = model.representation.width();
  require(options.dim <= std::min(width, 2 * options.representation.points), "dim is ", options.dim,
          ", but a shape has only ", width, " features");
  Corpus corpus(shapes, rows, model.representation, options);
  const Baseline xy = corpus.held_out() == 0
                          ? Baseline()
                          : fit_baseline(shapes, std::span(corpus.source).first(corpus.seen()), model.representation,
                                         FeatureKind::xy, options.dim, {execution.threads});
  const Split films = splits ? Split{frames.rows} : Split{corpus.unscored, corpus.scored};
  const Lessons lessons = gather_lessons(given, films, model.representation, options, execution);
  model.held_out_hashes = corpus.held_out_hashes(execution.threads);
  corpus.compute_features(expendable, execution);
  const auto old_and_new =
      control.start ? std::optional(corpus.with_rows(control.start->landmarks.features)) : std::nullopt;
  const Corpus& taught = old_and_new ? *old_and_new : corpus;
  const MatrixF sample = taught.sample(statistics_sample);
  model.landmarks = {taught.sample(options.landmarks),
                     core::fit_pca(sample, std::min(width, std::max<Index>(31, options.dim)), execution.threads)};
  model.axis = shapes.axis || !control.start ? shapes.axis : control.start->axis;

  const std::string fingerprint = fingerprint_of(taught, execution.threads);
  Fitting fitting{options, execution, open_checkpoint(model, fingerprint, control)};
  std::map<std::string, double>& figures = fitting.summary.figures;
  figures["shapes"] = static_cast<double>(given.size());
  if (shapes.pixel_size) figures["pixel_size"] = *shapes.pixel_size;
  if (shapes.y_down) figures["y_down"] = 1;
  figures["trained_on"] = static_cast<double>(corpus.seen());
  figures["held_out"] = static_cast<double>(corpus.held_out());
  for (std::size_t v = 1; v < verdict_names.size(); ++v) {
    figures[text("rejected_", verdict_names[v])] = static_cast<double>(screening.count(static_cast<Verdict>(v)));
  }
  std::vector<std::string>& remarks = fitting.summary.remarks = material.remarks;
  if (corpus.seen() < std::ssize(corpus.unscored))
    remarks.push_back(text("training is bounded to a sample of ", corpus.seen(), " shapes"));
  if (corpus.held_out() == 0) {
    remarks.push_back(text("no score is given, since ",
                           options.holdout == 0.0 ? "holdout is 0" : "the shapes are too few to hold one out"));
  }
  remark_on_text(shapes, remarks);
  if (control.start) keep_unseen_by(*control.start, model, remarks);

  if (options.pod) {
    model.codec = pod_codec(model.landmarks.pca, model.representation, options.dim);
    measure_latent(model, corpus, sample, execution.threads);
  } else {
    GraphCache own_graphs;
    const auto graph = graph_for(taught, fingerprint, control.graphs ? *control.graphs : own_graphs, fitting);
    model.codec =
        control.start ? control.start->codec : initial_codec(sample, model.representation, options, execution.threads);
    try {
      fit_autoencoder(model.codec, taught, graph.get(), fitting);
      measure_latent(model, corpus, sample, execution.threads);
    } catch (const Diverged&) {
      fitting.checkpoint.discard();
      throw;
    }
  }
  model.bridge = fit_bridge(lessons, model.representation, fitting);
  model.parameter_map = fit_parameter_map(corpus, model.codec, fitting);
  if (control.start) inherit(model, *control.start, remarks);
  score_held_out(model, xy, corpus, fitting);
  model.summary = std::move(fitting.summary);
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
  return fit_model(shapes, nullptr, asked, control);
}

Model fit(Shapes&& shapes, const FitOptions& asked, const FitControl& control) {
  Shapes own = std::move(shapes);
  if (has_prediction_marks(own)) {
    drop_prediction_marks(own);
    control.execution.tell(
        {"prediction-marks", "error_bound and outside come from a prediction, and are not learned from."});
  }
  return fit_model(own, &own, asked, control);
}

}  // namespace shrom
