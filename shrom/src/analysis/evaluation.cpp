#include <shrom/clustering.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/eval/dimension.hpp>
#include <shrom/eval/embedding.hpp>
#include <shrom/eval/partitions.hpp>
#include <shrom/evaluation.hpp>
#include <shrom/geometry/distances.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry_workspace.hpp>
#include <shrom/knn/components.hpp>
#include <shrom/reconstruction.hpp>

#include "model/encoding.hpp"
#include "training/latent_box.hpp"

#include <set>

namespace shrom {
namespace {

std::vector<Index> at_most(Index bound, Index size, core::Random random) {
  return random.sample(size, bound > 0 ? bound : size);
}

/// The shapes that are scored, and what every model is compared with.
struct Reference {
  const EvalOptions& options;
  int threads;
  Shapes shapes;
  MatrixF features;
  std::vector<double> solidities;
  std::vector<Index> bodies;  ///< Without holes and specks.

  std::vector<Index> sample;  ///< The rows that the members below cover.
  MatrixF sample_features;
  MatrixF points;  ///< In shape space.
  eval::Space space;
  std::vector<Index> clusters;
  std::vector<Index> fine_clusters;

  Reference(const Model& model, Shapes scored, const EvalOptions& chosen, int thread_count)
      : options(chosen),
        threads(thread_count),
        shapes(std::move(scored)),
        features(model.representation.to_features(shapes, {threads}).values),
        solidities(shapes.size()),
        bodies(shapes.size()),
        sample(at_most(options.sample, shapes.size(), {seed(), "pairwise sample"})),
        sample_features(select_rows(features, sample)),
        points(in_shape_space(model.representation, sample_features)),
        space(shape_space(model.representation)),
        clusters(partition(points, space, options.clusters)),
        fine_clusters(partition(points, space, 2 * options.clusters)) {
    core::parallel_blocks(shapes.size(), shapes.shapes_a_task(), threads, [&](Index begin, Index end) {
      geometry::Cleaner clean;
      for (Index i = begin; i < end; ++i) {
        const Shape& shape = clean(shapes[i]);
        solidities[i] = geometry::solidity(shape);
        bodies[i] = geometry::count_outlines(shape);
      }
    });
  }

  [[nodiscard]] std::uint64_t seed() const { return options.seed; }
  [[nodiscard]] std::vector<Index> partition(const MatrixViewF& data, eval::Space in, Index k,
                                             Index starts = 10) const {
    return eval::kmeans(data, in, {.k = k, .starts = starts, .seed = seed()}, threads).labels;
  }
};

void measure_outlines(const Reconstruction& back, const Reference& reference, bool same_features, Figures& figures) {
  if (same_features) {
    figures["reconstruction_mse"] = core::mean(back.mse);
    figures["geodesic_mean"] = core::mean(back.geodesic);
  }
  figures["iou_median"] = core::median(back.iou);
  figures["iou_mean"] = core::mean(back.iou);
  constexpr std::array names{"hausdorff_mean", "chamfer_mean", "solidity_error", "bodies_right"};
  Matrix errors(names.size(), reference.shapes.size());
  core::parallel_blocks(
      errors.cols(), reference.shapes.shapes_a_task(), reference.threads, [&](Index begin, Index end) {
        geometry::Cleaner clean;
        for (Index i = begin; i < end; ++i) {
          const Shape& given = clean(reference.shapes[i]);
          const ShapeView decoded = back.decoded[i];
          const auto [hausdorff, chamfer] = geometry::outline_distances(given, decoded);
          const double size = std::sqrt(area(given));
          errors.col(i) << hausdorff / size, chamfer / size, std::abs(solidity(decoded) - reference.solidities[i]),
              decoded.bodies() == given.bodies() ? 1.0 : 0.0;
        }
      });
  for (Index row = 0; row < errors.rows(); ++row) figures[names[row]] = core::mean(row_span(errors, row));
}

void measure_neighbourhoods(const MatrixF& all_codes, const Reference& reference, Figures& figures) {
  constexpr Index most_pairs = 200'000;  // Their distances are sorted, to rank them.
  const EvalOptions& options = reference.options;
  const int threads = reference.threads;
  const MatrixF codes = select_rows(all_codes, reference.sample);
  figures["knn_overlap"] = eval::knn_overlap(reference.sample_features, codes, options.neighbours, threads);
  figures["trustworthiness"] = eval::trustworthiness(reference.sample_features, codes, options.neighbours, threads);
  figures["spearman"] =
      eval::distance_correlation(reference.sample_features, codes, most_pairs, reference.seed(), threads);
}

void measure_clusters(const MatrixF& all_codes, const Reference& reference, Figures& figures) {
  constexpr Index most_classes = 256;
  const EvalOptions& options = reference.options;
  const int threads = reference.threads;
  const MatrixF codes = select_rows(all_codes, reference.sample);
  const auto partition = [&](const MatrixF& rows, Index k) { return reference.partition(rows, eval::Space::flat, k); };
  const std::vector<Index> clusters = partition(codes, options.clusters);
  figures["ari"] = eval::adjusted_rand_index(clusters, reference.clusters);
  figures["ari_fine"] = eval::adjusted_rand_index(partition(codes, 2 * options.clusters), reference.fine_clusters);
  figures["silhouette"] = eval::silhouette(codes, clusters, eval::Space::flat, threads);
  std::set<std::string_view> names(reference.shapes.label.begin(), reference.shapes.label.end());
  names.erase("");
  // Labels that are nearly all different name shapes, not classes.
  if (names.size() > 1 && std::ssize(names) <= std::min(most_classes, all_codes.rows() / 2)) {
    figures["label_ari"] = label_ari(reference.shapes.label, partition(all_codes, std::ssize(names)));
  }
}

void measure_connectivity(const MatrixF& codes, const Reference& reference, Figures& figures) {
  constexpr Index neighbours = 15;  // Part of the measures' definition; see measures.cpp.
  std::vector<Index> topologies = reference.bodies;
  for (Index& bodies : topologies) bodies = bodies > 1 ? 1 : 0;
  const eval::Connectivity pieces = eval::connectivity(codes, topologies, neighbours, reference.threads);
  figures["components"] = static_cast<double>(pieces.components);
  figures["largest_component"] = pieces.largest;
  figures["mixed_components"] = static_cast<double>(pieces.mixed);
  figures["topological_purity"] = pieces.purity;
  figures["neighbour_distance"] = pieces.mean_distance;
}

void measure_stretch(const Model& model, const MatrixF& codes, const Reference& reference, Figures& figures) {
  constexpr Index most_jacobians = 1000;  // Each takes a pass through the decoder for every dimension.
  constexpr Index codes_a_task = 32;
  const std::vector<Index> rows = core::Random(reference.seed(), "Jacobians").sample(codes.rows(), most_jacobians);
  std::vector<double> n_eff(rows.size());
  std::vector<double> defects(rows.size());
  core::parallel_blocks(std::ssize(rows), codes_a_task, reference.threads, [&](Index begin, Index end) {
    Tape<float> tape;
    for (Index i = begin; i < end; ++i) {
      const auto stretch = eval::stretch(decoder_jacobian(model.codec, row_span(codes, rows[i]), tape).transpose());
      n_eff[i] = stretch.n_eff;
      defects[i] = stretch.isometry_defect;
    }
  });
  // Where rectifiers are all off, the decoder is flat and has no directions.
  for (auto* values : {&n_eff, &defects}) std::erase_if(*values, [](double value) { return std::isnan(value); });
  figures["n_eff"] = core::mean(n_eff);
  figures["isometry_defect"] = core::mean(defects);
  figures["anisotropy"] = eval::anisotropy(codes);
}

/// The number of nodes of a lattice over the latent box that are the nearest node to some code.
Index occupied_nodes(const Model& model, const MatrixF& codes, Index columns, Index rows) {
  std::set<Index> occupied;
  for (Index i = 0; i < codes.rows(); ++i) {
    const auto cell = [&](Index axis, Index count) {
      if (count == 1) return 0.0F;
      const float low = model.latent_low[axis];
      return std::round((codes(i, axis) - low) / (model.latent_high[axis] - low) * static_cast<float>(count - 1));
    };
    const float x = cell(0, columns);
    const float y = cell(1, rows);
    if (x >= 0 && x < columns && y >= 0 && y < rows) occupied.insert(static_cast<Index>(y * columns + x));
  }
  return std::ssize(occupied);
}

void measure_lattice(const Model& model, const MatrixF& codes, int threads, Figures& figures) {
  constexpr Index plane_columns = 18;
  constexpr Index all_nodes = plane_columns * 12;  // A latent of one dimension has them all in one row.
  const Index columns = model.dimension() > 1 ? plane_columns : all_nodes;
  const Index rows = all_nodes / columns;
  const MatrixF nodes = decode(model.codec, model.grid(columns, rows).z, threads);
  Representation raw = model.representation;
  raw.options.untangle = false;
  const Shapes outlines = raw.to_shapes(nodes, std::vector<Pose>(nodes.rows()), {threads});
  std::vector<double> valid;
  std::vector<double> solidities;
  std::vector<double> steps;
  for (Index i = 0; i < nodes.rows(); ++i) {
    bool simple = outlines[i].bodies() > 0;
    for (Index b = 0; b < outlines[i].bodies(); ++b) simple = simple && geometry::is_simple(outlines[i].body(b));
    valid.push_back(simple ? 1.0 : 0.0);
    solidities.push_back(solidity(outlines[i]));
    if (i % columns > 0) steps.push_back(raw.geodesic(row_span(nodes, i), row_span(nodes, i - 1)));
    if (i >= columns) steps.push_back(raw.geodesic(row_span(nodes, i), row_span(nodes, i - columns)));
  }
  figures["valid_frac"] = core::mean(valid);
  figures["step_cv"] = core::standard_deviation(steps) / core::mean(steps);
  figures["occupancy"] =
      static_cast<double>(occupied_nodes(model, codes, columns, rows)) / static_cast<double>(nodes.rows());
  figures["lattice_solidity_sd"] = core::standard_deviation(solidities);
}

Figures measure_model(const Model& model, const Reference& reference, bool same_features) {
  const int threads = reference.threads;
  const Reconstruction back = reconstruct(model.representation, model.codec, reference.shapes, {threads});
  const MatrixF& codes = back.codes;
  Figures figures;
  measure_outlines(back, reference, same_features, figures);
  measure_neighbourhoods(codes, reference, figures);
  measure_clusters(codes, reference, figures);
  measure_connectivity(codes, reference, figures);
  measure_stretch(model, codes, reference, figures);
  measure_lattice(model, codes, threads, figures);
  return figures;
}

Figures measure_shapes(const Representation& representation, const Reference& reference) {
  // These two are part of the measures' definitions; see measures.cpp.
  constexpr Index dimension_neighbours = 10;
  constexpr Index occupancy_clusters = 20;
  constexpr Index occupancy_starts = 2;  // Few, since only the clusters' sizes count.
  const std::vector<Index> cells =
      reference.partition(reference.points, reference.space, occupancy_clusters, occupancy_starts);
  const eval::IntrinsicDimension dimension =
      eval::intrinsic_dimension(reference.sample_features, dimension_neighbours, reference.seed(), reference.threads);
  // An SRVF is a derivative, which magnifies the noise of an outline. In the points themselves it is weak.
  const MatrixF points = representation.as_xy(reference.sample_features).leftCols(2 * representation.options.points);
  Figures figures{
      {"outline_dimension", eval::denoised_dimension(points, dimension_neighbours, reference.threads)},
      {"solidity", core::mean(reference.solidities)},
      {"shape_silhouette", eval::silhouette(reference.points, reference.clusters, reference.space, reference.threads)},
      {"correlation_dimension", dimension.correlation},
      {"twonn_dimension", dimension.two_nn},
      {"levina_bickel_dimension", dimension.levina_bickel},
      {"pca_dimension", dimension.pca},
      {"shape_occupancy", eval::evenness(knn::label_counts(cells))}};
  const Shapes& shapes = reference.shapes;
  for (std::size_t j = 0; j < shapes.parameter_names.size(); ++j) {
    const double entropy = eval::entropy_efficiency({shapes.parameters.col(j).begin(), shapes.parameters.col(j).end()});
    figures["entropy_" + shapes.parameter_names[j]] = entropy;
    figures["parameter_entropy"] = std::fmin(entropy, figure(figures, "parameter_entropy"));
  }
  return figures;
}

/// Which estimate of the intrinsic dimension to believe, and why. docs/evaluation.md has the evidence.
std::string judge_dimensions(const Figures& corpus, Index shapes) {
  constexpr double agreement = 1.4;  // On clean shapes of known dimension, the estimates lie within this factor.
  const double outline = figure(corpus, "outline_dimension");
  if (!(outline > 0)) return "";
  const auto ratio = [&](const char* name) { return figure(corpus, name) / outline; };
  std::vector<std::string> lines{text("Believe outline_dimension: about ", std::max(1L, std::lround(outline)),
                                      " for all but the finest 5% of how the outlines vary.")};
  // Nearest neighbours are near only if there are some four shapes along each dimension, or 4^d in all.
  if (outline > std::log2(shapes) / 2) lines.push_back(text("From ", shapes, " shapes, that is a lower bound."));
  if (std::max(ratio("twonn_dimension"), ratio("levina_bickel_dimension")) > agreement) {
    lines.emplace_back("The estimates from nearest neighbours are higher, since they count noise and fine detail too.");
  } else {
    lines.emplace_back("The estimates from nearest neighbours show no more, so the outlines have little noise.");
  }
  if (ratio("correlation_dimension") < 1 / agreement)
    lines.emplace_back("correlation_dimension is lower, since it sees only the most crowded part of the collection.");
  if (ratio("pca_dimension") > agreement)
    lines.emplace_back(
        "pca_dimension counts the axes of a linear model, which needs more for curved or noisy families.");
  return joined(lines, "\n");
}

/// The scores of answering each shape with an unrelated one.
Figures measure_chance(const Model& model, const Reference& reference) {
  const Index n = std::ssize(reference.sample);
  if (n < 2) return {};
  std::vector<Index> order = reference.sample;
  core::Random(reference.seed(), "unrelated shapes").shuffle(order);
  const Index width = model.representation.curve_width();
  Figures figures{
      {"knn_overlap", std::min(1.0, static_cast<double>(reference.options.neighbours) / static_cast<double>(n - 1))}};
  for (Index i = 0; i < n; ++i) {
    const auto a = row_span(reference.features, order[i]);
    const auto b = row_span(reference.features, order[(i + 1) % n]);
    figures["reconstruction_mse"] += model.representation.squared_error(a, b) / static_cast<double>(width * n);
    figures["geodesic_mean"] += model.representation.geodesic(a, b) / static_cast<double>(n);
  }
  return figures;
}

/// Principal components of the model's training shapes, as a model: of its own features, or of x and y.
Model linear_model(const Model& model, bool on_xy, int threads) {
  Model linear{.representation = model.representation};
  MatrixF features = model.landmarks.features;
  core::Pca pca = model.landmarks.pca;
  if (on_xy) {
    linear.representation.options.kind = FeatureKind::xy;
    linear.representation.has_gaps = model.representation.marks_gaps();
    features = model.representation.as_xy(features);
    pca = core::fit_pca(features, model.dimension(), threads);
  }
  linear.codec = pod_codec(pca, linear.representation, model.dimension());
  bound_latent(linear, features, threads);
  return linear;
}

/// Says which shapes were passed over: of those `given`, `occupied` have a body, and `usable` also fit one code.
void remark_on_sampling(Evaluation& result, Index given, Index occupied, Index usable, const EvalOptions& options) {
  const auto remark = [&](bool applies, const auto&... parts) {
    if (applies) result.remarks.push_back(text(parts...));
  };
  remark(occupied < given, given - occupied, " empty frames are passed over");
  remark(usable < occupied, occupied - usable, " frames are passed over, as too crowded for one code");
  remark(result.shapes < usable, "all measures use a seeded sample of ", result.shapes, " of the ", usable, " shapes");
  remark(result.sampled < result.shapes, "measures that compare all pairs use a seeded sample of ", result.sampled,
         " shapes");
  remark(2 * options.neighbours >= result.sampled, options.neighbours, " neighbours are too many for ", result.sampled,
         " shapes: overlap is high by chance, and trustworthiness uses ", (result.sampled - 1) / 2);
}

}  // namespace

std::vector<Option> options_of(EvalOptions& o) {
  return {
      option("neighbours", o.neighbours, {1, 10'000}, "of overlap and trustworthiness, not counting the shape itself"),
      option("clusters", o.clusters, {2, 1000}, "K of the two k-means that ARI compares"),
      option("sample", o.sample, {0}, "the most shapes in the measures that compare all pairs; 0: all"),
      option("max-shapes", o.max_shapes, {0}, "the most shapes in the other measures; 0: all"),
      option("seed", o.seed, {0}, "of the samples and of k-means"),
      option("baselines", o.baselines, "also score POD, PCA on x, y, and the shapes themselves"),
  };
}

Figures Evaluation::all_figures() const {
  Figures all = model;
  for (const auto& [prefix, figures] :
       {std::pair("", &corpus), {"pod_", &pod}, {"pca_xy_", &pca_xy}, {"chance_", &chance}, {"", &outcomes}}) {
    for (const auto& [name, value] : *figures) all[prefix + name] = value;
  }
  return all;
}

Evaluation evaluate(const Model& model, const Shapes& shapes, const EvalOptions& options, const Execution& execution) {
  const int threads = execution.threads;
  const Index stages = options.baselines ? 4 : 1;
  execution.report("evaluating", 0, stages);
  const std::vector<Index> occupied = occupied_frames(shapes);
  const std::vector<Index> usable = without_crowded(model.representation, shapes, occupied);
  const Index bound = options.sample > 0 && options.max_shapes > 0 ? std::max(options.sample, options.max_shapes) : 0;
  std::vector<Index> rows =
      at_most(bound, std::ssize(usable), {static_cast<std::uint64_t>(options.seed), "scored shapes"});
  for (Index& row : rows) row = usable[row];
  const Reference reference(model, shapes.select_named(rows), options, threads);

  Evaluation result{.shapes = std::ssize(rows), .sampled = std::ssize(reference.sample)};
  remark_on_sampling(result, shapes.size(), std::ssize(occupied), std::ssize(usable), options);
  if (model.options.elastic) {
    result.remarks.emplace_back(
        "neighbourhoods and clusters are compared with those of the features, and not with elastic ones");
  }

  result.model = measure_model(model, reference, true);
  result.chance = measure_chance(model, reference);
  if (options.baselines) {
    execution.report("evaluating", 1, stages);
    result.pod = measure_model(linear_model(model, false, threads), reference, true);
    execution.report("evaluating", 2, stages);
    const bool is_xy = model.representation.options.kind == FeatureKind::xy;
    result.pca_xy = is_xy ? result.pod : measure_model(linear_model(model, true, threads), reference, false);
    execution.report("evaluating", 3, stages);
    result.corpus = measure_shapes(model.representation, reference);
    result.dimension_verdict = judge_dimensions(result.corpus, result.sampled);
  }
  if (model.outcomes) result.outcomes = score_outcomes(*model.outcomes, shapes, {threads});
  execution.report("evaluating", stages, stages);
  return result;
}

}  // namespace shrom
