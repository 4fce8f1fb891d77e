#include <shrom/clustering.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/eval/partitions.hpp>
#include <shrom/eval/rings.hpp>
#include <shrom/knn/components.hpp>
#include <shrom/prediction.hpp>
#include <shrom/protocols.hpp>
#include <shrom/study_scores.hpp>

namespace shrom {
namespace {

/// What a measure is computed from.
struct Scored {
  const Model& model;
  const Shapes& shapes;
  MatrixF features;
  MatrixF codes;
  Execution execution;
};

/// The mean over the latent's coordinates of R^2, for predicting them from the parameters.
double predict_r2(const Scored& scored) {
  if (!scored.model.parameter_map) return NAN;
  const Matrix parameters = parameters_with_time(scored.shapes);
  std::vector<Index> rows = core::iota(parameters.rows());
  std::erase_if(rows, [&](Index i) { return !parameters.row(i).allFinite(); });
  const MatrixF predicted = predict_by_network(scored.model, select_rows(parameters, rows), scored.execution).codes;
  return explained_variance(predicted, select_rows(scored.codes, rows)).mean();
}

double jaccard_with_euclidean(const Scored& scored) {
  if (scored.model.options.elastic) return NAN;  // Its graph is not one of features.
  const auto graph = [&](const knn::Distance& distance) {
    return knn::fuzzy_graph(
        knn::nearest_neighbours(scored.features, scored.model.options.neighbours, distance, scored.execution),
        scored.execution.threads);
  };
  return knn::edge_jaccard(graph({}), graph(scored.model.options.distance));
}

Index class_count(const Shapes& shapes) { return std::ssize(knn::label_counts(eval::number_labels(shapes.label))); }

double dbscan_ari(const Scored& scored) {
  if (class_count(scored.shapes) < 2) return NAN;
  return cluster(scored.model, scored.shapes, {.method = ClusterMethod::dbscan}, scored.execution).label_ari;
}

double dbscan_best_ari(const Scored& scored) {
  if (class_count(scored.shapes) < 2) return NAN;
  const Clusters found = cluster(scored.model, scored.shapes, {.method = ClusterMethod::dbscan}, scored.execution);
  return std::ranges::max(found.sweep, {}, &SweepEntry::label_ari).label_ari;
}

double rings_ari(const Scored& scored) {
  const Index k = class_count(scored.shapes);
  if (k < 2 || k > 64) return NAN;
  try {
    return cluster(scored.model, scored.shapes, {.method = ClusterMethod::rings, .k = k}, scored.execution).label_ari;
  } catch (const InputError&) {  // A latent that has collapsed onto a line holds no ring.
    return NAN;
  }
}

double class_hollowness(const Scored& scored) {
  const std::vector<Index> labels = eval::number_labels(scored.shapes.label);
  std::vector<std::vector<Index>> classes(class_count(scored.shapes));
  for (Index i = 0; i < std::ssize(labels); ++i) classes[labels[i]].push_back(i);
  constexpr std::size_t least_members = 10;  // Fewer points show no ring.
  std::vector<double> values;
  for (const std::vector<Index>& rows : classes) {
    if (rows.size() >= least_members) values.push_back(eval::hollowness(select_rows(scored.codes, rows)));
  }
  return core::mean(values);
}

/// interp_SCHEME_STEP, with _easiest or _hardest for one film alone.
struct FilmMeasure {
  enum Film { all, easiest, hardest };
  Scheme scheme;
  Index step = 0;
  Film film = all;

  explicit FilmMeasure(const std::string& name) {
    const std::vector<std::string_view> parts = split(name, '_');
    require(parts.size() == 3 || parts.size() == 4, "'", name, "' is not of the form interp_SCHEME_STEP");
    scheme = static_cast<Scheme>(parse_choice(parts[1], scheme_names));
    option("step", step, {2}, "").set(parts[2]);
    if (parts.size() == 4) film = static_cast<Film>(parse_choice(parts[3], "all|easiest|hardest"));
  }
};

/// The mean geodesic error at the withheld frames of the films that are longer than the step, by the paper's protocol.
double film_error(const Model& model, const Films& films, const FilmMeasure& measure, const Execution& execution) {
  std::vector<double> errors;
  double sum = 0.0;
  double frames = 0.0;
  for (const std::vector<Index>& rows : films.observed.sequences()) {
    if (std::ssize(rows) <= measure.step) continue;
    const Shapes observed = films.observed.select(rows);
    const PathErrors found =
        run_protocol(model, observed, films.truth.size() > 0 ? films.truth.select(rows) : observed,
                     {.every = measure.step, .boundary_anchors = true}, {.scheme = measure.scheme}, execution)[0];
    errors.push_back(found.geodesic);
    sum += found.geodesic * static_cast<double>(found.frames);
    frames += static_cast<double>(found.frames);
  }
  if (errors.empty()) return NAN;
  if (measure.film == FilmMeasure::all) return sum / frames;
  return measure.film == FilmMeasure::easiest ? std::ranges::min(errors) : std::ranges::max(errors);
}

const std::map<std::string, double (*)(const Scored&)> further_measures{
    {"predict_r2", predict_r2}, {"edge_jaccard", jaccard_with_euclidean},
    {"dbscan_ari", dbscan_ari}, {"dbscan_best_ari", dbscan_best_ari},
    {"rings_ari", rings_ari},   {"hollowness", class_hollowness}};

}  // namespace

void check_study_measure(const std::string& name) {
  if (name.starts_with("interp_"))
    return with_place([&] { return "measure " + name; }, [&] { (void)FilmMeasure(name); });
  const auto entry = std::ranges::find(measures(), name, &Measure::name);
  const bool of_a_model = entry != measures().end() && entry->group != "Shapes";
  require(of_a_model || further_measures.contains(name), "a study has no measure '", name,
          "'; it takes those that an evaluation gives for a model, and those of docs/studies.md");
}

Figures study_scores(const Model& model, const TestSet& test, const std::set<std::string>& wanted,
                     const EvalOptions& options, const Execution& execution) {
  Figures figures = evaluate(model, test.shapes, options, execution).model;
  Scored scored{model, test.shapes, model.representation.to_features(test.shapes, execution).values, {}, execution};
  scored.codes = encode(model.codec, scored.features, execution.threads);
  for (const std::string& name : wanted) {
    if (name.starts_with("interp_")) figures[name] = film_error(model, test.films, FilmMeasure(name), execution);
    const auto further = further_measures.find(name);
    figures.emplace(name, further == further_measures.end() ? NAN : further->second(scored));
  }
  return figures;
}

}  // namespace shrom
