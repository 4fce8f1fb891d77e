#include "surrogate/kriging/kriging_fit.hpp"

#include <shrom/core/statistics.hpp>

#include <set>

namespace shrom {
namespace {

constexpr Index fewest_runs = 5;
/// Kriging takes the cube of the runs' number for each frame, and with more a network has enough to learn from.
constexpr Index most_kriged_runs = 150;

/// How much of a campaign a model keeps.
struct Allowance {
  Index runs;
  Index frames;  // In all. Each takes 6 to 11 kB.
};
constexpr Allowance for_prediction{most_kriged_runs, 3200};
constexpr Allowance for_forecasts_alone{60, 720};

bool has_categories(const ParameterSpace& space) {
  return std::ranges::any_of(space.parameters, [](const auto& parameter) { return !parameter.categories.empty(); });
}

/// Every n-th frame and the last, so that frames at regular times stay so.
std::vector<Index> thinned(const std::vector<Index>& frames, Index most) {
  const Index stride = (std::ssize(frames) - 2) / (most - 1) + 1;
  std::vector<Index> kept;
  for (Index k = 0; k + 1 < std::ssize(frames); k += stride) kept.push_back(frames[k]);
  kept.push_back(frames.back());
  return kept;
}

/// Keeps a sample of the runs, and of their frames.
void bound_runs(Runs& runs, Allowance allowance) {
  constexpr Index most_frames_a_run = 64;
  keep_runs(runs, core::Random(0, "runs").sample(std::ssize(runs.frames), allowance.runs));
  const Index most_frames = std::min(most_frames_a_run, allowance.frames / std::ssize(runs.frames));
  for (std::vector<Index>& frames : runs.frames) frames = thinned(frames, most_frames);
}

/// Whether most runs are films. If they are single frames at different times, they cannot be compared at one time.
bool are_films(const Runs& runs) {
  constexpr std::size_t fewest_frames = 3;
  const auto films =
      std::ranges::count_if(runs.frames, [](const auto& frames) { return frames.size() >= fewest_frames; });
  return 2 * films > std::ssize(runs.frames);
}

bool are_at_same_times(const Runs& runs, const Shapes& shapes) {
  const auto time_of = [&](Index i) { return shapes.time.empty() ? 0.0 : shapes.time[i]; };
  return std::ranges::all_of(runs.frames, [&](const auto& frames) {
    return std::ranges::equal(frames, runs.frames[0], {}, time_of, time_of);
  });
}

RunKriging::Predictor& fit_predictor(RunKriging& kriging, int threads) {
  const RunFilms& films = kriging.films;
  choose_logarithms(kriging.space, kriging.settings, film_gram(films, films.start, films.end), independent_scores);
  const Matrix inputs = kriging.space.to_inputs(kriging.settings);
  Matrix last_amounts(films.runs(), 1);
  for (Index r = 0; r < films.runs(); ++r) last_amounts(r, 0) = films.log_amount_at(r, films.end);
  return kriging.predictor.emplace(
      RunKriging::Predictor{fit_blend(films, inputs, films.start, films.end, threads),
                            nn::fit_covariance(inputs, nn::centred_gram(last_amounts)).covariance});
}

void add_doubts(const RunKriging& kriging, std::vector<std::string>& doubts) {
  constexpr double poor_coding = 0.1;  // In 1 - IoU. Drops, threads and rings lose a tenth of that.
  const RunFilms& films = kriging.films;
  if (kriging.predictor && kriging.predictor->bound.least > poor_coding) {
    doubts.emplace_back("the grid of kriging is too coarse for these shapes, whose parts are thin or far apart");
  }
  const auto covered = std::ranges::count_if(films.times, [&](double time) { return films.cover(time); });
  if (2 * covered < std::ssize(films.times))
    doubts.emplace_back(
        "the runs hardly overlap in time, and cannot be compared; count each run's time from its start");
}

/// R^2 of each coordinate of the predicted shapes' codes.
Row explained_by_kriging(const KrigingFit& fit, const Model& model, int threads) {
  const Codes predicted = model.encode(fit.predicted, {threads}, {.keep_going = true});
  const Codes truth = model.encode(fit.truth, {threads}, {.keep_going = true});
  std::vector<Index> rows = core::iota(fit.truth.size());
  std::erase_if(rows, [&](Index i) { return predicted.is_empty(i) || truth.is_empty(i); });
  return explained_variance(select_rows(predicted.z, rows), select_rows(truth.z, rows));
}

/// The network is judged on the few runs that were held out of its training. So it must win on enough of them, unless
/// there is cause to doubt kriging.
bool network_wins(const KrigingFit& fit, const Model& model, const Summary& summary) {
  constexpr Index enough_runs = 8;
  if (!model.parameter_map || has_categories(fit.kriging->space) || model.options.predictor == Predictor::kriging)
    return false;
  return fit.held_out_runs >= (fit.doubts.empty() ? enough_runs : 1) &&
         1 - summary.figures.at("predict_iou_mean") < core::mean(fit.held_out_errors);
}

void remark_on_kriging(const RunKriging& kriging, std::vector<std::string>& remarks) {
  const auto erase_beginning = [&](std::string_view words) {
    std::erase_if(remarks, [&](const std::string& remark) { return remark.starts_with(words); });
  };
  erase_beginning(prediction_not_learned);
  erase_beginning(bounds_too_hopeful);
  for (const ParameterSpace::Parameter& parameter : kriging.space.parameters) {
    if (parameter.logarithmic) remarks.push_back(text("prediction goes by the logarithm of ", parameter.name));
    if (parameter.categories.empty()) continue;
    erase_beginning(text("the column ", parameter.name, " is not learned from"));
    remarks.push_back(text("the column ", parameter.name, " is a category: ", joined(parameter.categories, ", ")));
  }
  if (kriging.films.conserves && kriging.films.end > kriging.films.start)
    remarks.push_back(
        text("each run keeps its ", kriging.films.codec.revolved ? "volume" : "area", ", and so do predicted films"));
}

}  // namespace

KrigingFit fit_kriging(const Corpus& corpus, const FitOptions& options, const Execution& execution) {
  constexpr Index most_trials = 600;
  const Shapes& shapes = corpus.shapes;
  if (options.map_effort == 0.0 || corpus.representation.of_single_bodies) return {};
  if (shapes.parameter_names.empty() && shapes.notes.empty() && shapes.sequence.empty()) return {};
  std::vector<Index> rows = corpus.unscored;
  rows.insert(rows.end(), corpus.scored.begin(), corpus.scored.end());
  std::ranges::sort(rows);
  Runs runs = find_runs(shapes, rows);
  const Index count = std::ssize(runs.frames);
  if (count < fewest_runs) return {};

  const bool is_wanted =
      options.predictor == Predictor::kriging ||
      (options.predictor == Predictor::best && (count <= most_kriged_runs || has_categories(runs.space)));
  const bool predicts = is_wanted && runs.space.to_inputs(runs.settings).cols() > 0 &&
                        (are_films(runs) || are_at_same_times(runs, shapes));
  if (!predicts && !are_films(runs)) return {};
  bound_runs(runs, count <= most_kriged_runs || predicts ? for_prediction : for_forecasts_alone);
  KrigingFit fit{std::make_shared<RunKriging>(
      RunKriging{runs.space, runs.settings, !shapes.time.empty(), encode_runs(shapes, runs.frames, execution)})};
  if (!predicts) return fit;

  execution.report("kriging", 0, 1);
  RunKriging& kriging = *fit.kriging;
  RunKriging::Predictor& predictor = fit_predictor(kriging, execution.threads);
  std::vector<Index> sources;
  for (const std::vector<Index>& frames : runs.frames) sources.insert(sources.end(), frames.begin(), frames.end());
  const auto query_of = [&](Index run) { return kriging.query_for(row_span(predictor.blend.inputs, run), run); };
  const auto truth_of = [&](Index frame) { return Shape(shapes[sources[frame]]); };
  const std::vector<Trial> trials =
      cross_validate(kriging.films, predictor.blend, most_trials, query_of, truth_of, execution.threads);
  predictor.bound = ErrorBound(kriging.films, predictor.blend, trials);
  fit.doubts = std::move(runs.remarks);
  add_doubts(kriging, fit.doubts);

  const std::set<Index> held_out(corpus.scored.begin(), corpus.scored.end());
  std::set<Index> held_out_runs;
  for (const Trial& trial : trials) {
    fit.predicted.add(trial.answer.shape);
    fit.truth.add(shapes[sources[trial.frame]]);
    fit.errors.push_back(trial.error);
    if (!held_out.contains(sources[trial.frame])) continue;
    fit.held_out_errors.push_back(trial.error);
    held_out_runs.insert(trial.run);
  }
  fit.held_out_runs = std::ssize(held_out_runs);
  execution.report("kriging", 1, 1);
  return fit;
}

void adopt_kriging(KrigingFit fit, Model& model, Summary& summary, int threads) {
  model.kriging = fit.kriging;
  if (!fit.kriging || !fit.kriging->predictor) return;
  std::map<std::string, double>& figures = summary.figures;
  if (model.parameter_map && !fit.held_out_errors.empty()) {
    figures["held_out_network_iou_mean"] = figures["predict_iou_mean"];
    figures["held_out_kriging_iou_mean"] = 1 - core::mean(fit.held_out_errors);
  }
  summary.remarks.insert(summary.remarks.end(), fit.doubts.begin(), fit.doubts.end());
  if (network_wins(fit, model, summary)) return fit.kriging->predictor.reset();

  figures["predict_runs"] = static_cast<double>(fit.kriging->films.runs());
  figures["predict_bound_runs"] = static_cast<double>(fit.kriging->predictor->bound.runs);
  figures["predict_iou_median"] = 1 - core::median(fit.errors);
  figures["predict_iou_mean"] = 1 - core::mean(fit.errors);
  const Row explained = explained_by_kriging(fit, model, threads);
  for (Index j = 0; j < explained.size(); ++j) figures[text("predict_r2_z", j + 1)] = explained[j];
  remark_on_kriging(*fit.kriging, summary.remarks);
}

}  // namespace shrom
