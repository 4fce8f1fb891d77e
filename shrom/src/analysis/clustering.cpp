#include <shrom/clustering.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/eval/partitions.hpp>
#include <shrom/eval/rings.hpp>
#include <shrom/knn/components.hpp>

namespace shrom {
namespace {

/// What is clustered: one row for each shape that has a body.
struct ClusterInput {
  const ClusterOptions& options;
  MatrixF points;
  eval::Space space;
  std::vector<std::string> names;  ///< The shapes' own labels, if any.
  int threads;

  [[nodiscard]] std::uint64_t seed() const { return options.seed; }
};

// Each method fills the labels and distances of the input's rows, and whatever else is its own.

MatrixF by_kmeans(const ClusterInput& input, Clusters& clusters) {
  eval::KMeansOptions options{.k = input.options.k, .seed = input.seed()};
  if (options.k == 0) {
    constexpr Index trial_starts = 4;  // Few, since every k is tried, and the chosen one is run again.
    const eval::ChoiceOfK choice =
        eval::choose_k(input.points, input.space,
                       {.k = input.options.max_k, .starts = trial_starts, .seed = input.seed()}, input.threads);
    options.k = choice.k;
    clusters.silhouettes = choice.silhouettes;
  }
  eval::Clustering found = eval::kmeans(input.points, input.space, options, input.threads);
  clusters.labels = std::move(found.labels);
  clusters.distances = std::move(found.distances);
  return found.centres;
}

void by_dbscan(const ClusterInput& input, Clusters& clusters) {
  const eval::DbscanSweep sweep =
      eval::sweep_dbscan(input.points, input.options.eps, input.options.min_samples, input.threads);
  const eval::DbscanRun& chosen = sweep.runs[sweep.steadiest];
  for (const eval::DbscanRun& run : sweep.runs) {
    clusters.sweep.push_back(
        {run.eps, run.min_samples, run.clusters, run.noise_share, label_ari(input.names, run.labels), &run == &chosen});
  }
  clusters.labels = chosen.labels;
  const std::vector<Index>& labels = clusters.labels;
  const std::vector<Index> sizes = knn::label_counts(labels);
  Matrix means = Matrix::Zero(chosen.clusters, input.points.cols());
  for (Index i = 0; i < input.points.rows(); ++i) {
    if (labels[i] != eval::noise) means.row(labels[i]) += input.points.row(i).cast<double>() / sizes[labels[i]];
  }
  for (Index i = 0; i < input.points.rows(); ++i) {
    clusters.distances.push_back(
        labels[i] == eval::noise ? NAN : (input.points.row(i).cast<double>() - means.row(labels[i])).norm());
  }
}

void by_rings(const ClusterInput& input, Clusters& clusters) {
  const MatrixF plane = input.points.cols() > 2
                            ? core::project(core::fit_pca(input.points, 2, input.threads), input.points, input.threads)
                            : input.points;
  eval::RingClustering found = eval::cluster_rings(plane, input.options.k, input.seed(), input.threads);
  clusters.labels = std::move(found.labels);
  clusters.distances = std::move(found.distances);
  clusters.memberships = std::move(found.memberships);
}

/// The member of each cluster whose distance comes first in the given order.
template <class Before>
std::vector<Index> extreme_members(const Clusters& clusters, const Before& before) {
  std::vector<Index> members(clusters.sizes.size(), -1);
  for (Index i = 0; i < std::ssize(clusters.labels); ++i) {
    if (clusters.labels[i] == eval::noise) continue;
    Index& member = members[clusters.labels[i]];
    if (member < 0 || before(clusters.distances[i], clusters.distances[member])) member = i;
  }
  return members;
}

double sampled_silhouette(const ClusterInput& input, const std::vector<Index>& labels) {
  constexpr Index most_shapes = 5000;  // The silhouette compares all pairs.
  std::vector<Index> rows = core::Random(input.seed(), "silhouette").sample(std::ssize(labels), most_shapes);
  std::erase_if(rows, [&](Index i) { return labels[i] == eval::noise; });
  std::vector<Index> sampled = rows;
  for (Index& label : sampled) label = labels[label];
  return eval::silhouette(select_rows(input.points, rows), sampled, input.space, input.threads);
}

Shapes decode_centres(const Model& model, ClusterIn space, MatrixF centres, int threads) {
  if (space == ClusterIn::latent) {
    centres = decode(model.codec, centres, threads);
  } else if (model.representation.on_sphere()) {
    for (auto centre : centres.rowwise()) centre /= centre.head(model.representation.curve_width()).norm();
  }
  Shapes shapes =
      model.representation.to_shapes(centres, std::vector(centres.rows(), Pose{.size = model.typical_size}), {threads});
  shapes.y_down = model.y_points_down();
  for (Index c = 0; c < shapes.size(); ++c) shapes.id.push_back(text("cluster ", c));
  return shapes;
}

/// Moves the entries of the clustered rows to the places of their shapes.
void spread_over_shapes(Clusters& clusters, std::span<const Index> rows, Index shapes) {
  std::vector<Index> labels(shapes, eval::noise);
  std::vector<double> distances(shapes, NAN);
  Matrix memberships = Matrix::Constant(shapes, clusters.memberships.cols(), NAN);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    labels[rows[i]] = clusters.labels[i];
    distances[rows[i]] = clusters.distances[i];
    if (memberships.cols() > 0) memberships.row(rows[i]) = clusters.memberships.row(i);
  }
  clusters.labels = std::move(labels);
  clusters.distances = std::move(distances);
  clusters.memberships = std::move(memberships);
  for (Index& member : clusters.worst) member = rows[member];
}

void check_method(const ClusterOptions& options) {
  const bool dbscan = options.method == ClusterMethod::dbscan;
  require(!dbscan || options.k == 0, "DBSCAN finds the number of clusters itself; give eps and min-samples instead");
  require(dbscan || (options.eps.empty() && options.min_samples.empty()), "eps and min-samples need the method dbscan");
  require(options.method != ClusterMethod::rings || options.k <= 64, "at most 64 rings can be fitted, not ", options.k);
}

ClusterInput cluster_input(const Model& model, const Shapes& shapes, const std::vector<Index>& rows,
                           const ClusterOptions& options, const Execution& execution) {
  ClusterInput input{options, {}, eval::Space::flat, shapes.Attributes::select(rows).label, execution.threads};
  if (options.space == ClusterIn::latent) {
    input.points = select_rows(model.encode(shapes, execution).z, rows);
  } else {
    input.points =
        in_shape_space(model.representation, model.representation.to_features(shapes, rows, execution).values);
    input.space = shape_space(model.representation);
  }
  return input;
}

}  // namespace

std::vector<Option> options_of(ClusterOptions& o) {
  return {
      choice("method", o.method, "kmeans|dbscan|rings", "rings are ellipses in the plane of the most variance"),
      choice("space", o.space, "latent|shape", "cluster the codes, or the features themselves"),
      option("clusters", o.k, {0, 10'000}, "K of k-means or rings; 0: chosen from the data"),
      option("max-clusters", o.max_k, {2, 200}, "the largest K that k-means may choose"),
      option("eps", o.eps, {0}, "DBSCAN's radius; several or none: a sweep, whose steadiest result is kept"),
      option("min-samples", o.min_samples, {1, 1000}, "the shapes within it that make a core; none: 5,10,20"),
      option("seed", o.seed, {0}, "of the starts"),
  };
}

Clusters cluster(const Model& model, const Shapes& shapes, const ClusterOptions& options, const Execution& execution) {
  check_method(options);
  const std::vector<Index> rows = occupied_frames(shapes);
  require(options.k <= std::ssize(rows), "cannot make ", options.k, " clusters of ", rows.size(), " shapes");
  ClusterInput input = cluster_input(model, shapes, rows, options, execution);

  execution.report("clustering", 0, 1);
  Clusters clusters;
  MatrixF centres;
  if (options.method == ClusterMethod::kmeans) centres = by_kmeans(input, clusters);
  if (options.method == ClusterMethod::dbscan) by_dbscan(input, clusters);
  if (options.method == ClusterMethod::rings) by_rings(input, clusters);
  clusters.sizes = knn::label_counts(clusters.labels);
  clusters.worst = extreme_members(clusters, std::greater());
  if (centres.rows() == 0) centres = select_rows(input.points, extreme_members(clusters, std::less()));
  clusters.representatives = decode_centres(model, options.space, std::move(centres), execution.threads);
  clusters.representatives.y_down = shapes.y_points_down();
  clusters.silhouette = sampled_silhouette(input, clusters.labels);
  clusters.label_ari = label_ari(input.names, clusters.labels);
  clusters.points = std::move(input.points);
  spread_over_shapes(clusters, rows, shapes.size());
  execution.report("clustering", 1, 1);
  if (std::ssize(clusters.sizes) < options.k)
    execution.tell(
        {"few-clusters", text("Only ", clusters.sizes.size(), " of the ", options.k, " clusters have members.")});
  return clusters;
}

io::Columns to_columns(const Clusters& clusters, const Shapes& shapes) {
  using Numbers = io::Column::Numbers;
  io::Columns table{{"shape", shapes.names()},
                    {"cluster", Numbers(clusters.labels.begin(), clusters.labels.end())},
                    {"distance", clusters.distances}};
  for (Index c = 0; c < clusters.memberships.cols(); ++c) {
    const auto memberships = clusters.memberships.col(c);
    table.push_back({text("membership", c), Numbers(memberships.begin(), memberships.end())});
  }
  return table;
}

eval::Space shape_space(const Representation& representation) {
  return representation.on_sphere() ? eval::Space::sphere : eval::Space::flat;
}

MatrixF in_shape_space(const Representation& representation, MatrixF features) {
  if (representation.on_sphere()) {
    for (auto row : features.rowwise()) row.normalize();
  }
  return features;
}

double label_ari(std::span<const std::string> names, std::span<const Index> labels) {
  const std::vector<Index> numbers = eval::number_labels(names);
  std::vector<Index> known;
  std::vector<Index> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    known.push_back(numbers[i]);
    found.push_back(labels[i]);
  }
  const bool several = std::ranges::adjacent_find(known, std::not_equal_to()) != known.end();
  return several ? eval::adjusted_rand_index(known, found) : NAN;
}

std::vector<Index> occupied_frames(const Shapes& shapes) {
  std::vector<Index> rows = core::iota(shapes.size());
  std::erase_if(rows, [&](Index i) { return shapes[i].bodies() == 0; });
  require(!rows.empty(), shapes.heading(), "there is no shape with a body");
  return rows;
}

}  // namespace shrom
