// A forecast is kriging over the known runs, told apart by how they began.

#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/forecast.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/interpolation.hpp>

#include "surrogate/kriging/run_kriging.hpp"
#include "surrogate/prediction_marks.hpp"
#include "surrogate/predictors.hpp"

namespace shrom {
namespace {

/// A run that has begun.
struct Beginning {
  std::vector<Index> frames;  // Those with a body, in order of time.
  double first_time;
  double last_time;
  double log_amount = 0.0;  // In the last frame.
  Matrix inputs;            // A row for each known run, and last its own: what tells their beginnings apart.
  bool is_unlike_corpus = false;
};

/// The frames to compare with the known runs: the last, and a few evenly before it.
/// Those from before nearly all known runs have begun are passed over, since there is nothing to compare them with.
std::vector<Index> compared_frames(const RunFilms& films, const Shapes& begun, std::span<const Index> frames) {
  constexpr Index most = 10;
  std::vector<double> starts(films.runs());
  for (Index r = 0; r < films.runs(); ++r) starts[r] = films.times[films.first[r]];
  const double common_start = core::quantile(starts, 0.9);
  while (frames.size() > 1 && begun.time[frames[0]] < common_start) frames = frames.subspan(1);
  const Index count = std::min(most, std::ssize(frames));
  std::vector<Index> chosen;
  for (Index k = 1; k <= count; ++k) chosen.push_back(frames[k * std::ssize(frames) / count - 1]);
  return chosen;
}

/// The leading principal components of the known runs' rows, for all rows. Their spreads are brought halfway to that of
/// the first, which is 1: small differences at the start may grow, but they are also less sure.
Matrix leading_components(const Matrix& rows, int threads) {
  constexpr Index most = 4;
  constexpr double least_spread = 1e-3;  // Of the first component's. Less is rounding.
  const Index known = rows.rows() - 1;
  const MatrixF centred = (rows.rowwise() - rows.topRows(known).colwise().mean()).cast<float>();
  const core::Pca pca = core::fit_pca(centred.topRows(known), std::min({most, known - 2, rows.cols()}), threads);
  const Matrix components = (centred * pca.axes).cast<double>();
  const Row spreads = components.topRows(known).colwise().norm() / std::sqrt(static_cast<double>(known));
  const Index kept = (spreads.array() > least_spread * spreads[0]).count();
  return components.leftCols(kept).array().rowwise() / (spreads.head(kept).array() * spreads[0]).sqrt();
}

/// Whether the last row lies much further from its nearest known run than any of those does from its own.
bool stands_apart(const Matrix& rows, double least_square) {
  constexpr double much_further = 2.5;
  const Index known = rows.rows() - 1;
  Row squares(rows.rows());
  for (Index r = 0; r < rows.rows(); ++r) {
    Row to_known = (rows.topRows(known).rowwise() - rows.row(r)).rowwise().squaredNorm();
    if (r < known) to_known[r] = HUGE_VAL;
    squares[r] = to_known.minCoeff();
  }
  return squares[known] > std::max(least_square, much_further * much_further * squares.head(known).maxCoeff());
}

Beginning describe_beginning(const RunFilms& films, const Shapes& begun, std::vector<Index> frames, int threads) {
  std::erase_if(frames, [&](Index i) { return !geometry::has_body(begun[i]); });
  require(!frames.empty(), begun.heading(), "a run to be continued has no frame with a body");
  for (const Index i : frames) require(std::isfinite(begun.time[i]), begun.place(i), ": it has no time");
  Beginning beginning{frames, begun.time[frames.front()], begun.time[frames.back()]};
  const double slack = (films.end - films.start) / 10;
  std::erase_if(frames, [&](Index i) { return begun.time[i] < films.start - slack || begun.time[i] > films.end; });
  require(!frames.empty(), begun.heading(), "its times, from ", beginning.first_time, " to ", beginning.last_time,
          ", lie outside the corpus's, which run from ", films.start, " to ", films.end);

  const std::vector<Index> compared = compared_frames(films, begun, frames);
  const Index width = films.scores.cols();
  Matrix scores(films.runs() + 1, std::ssize(compared) * width);
  MatrixF field(1, films.codec.width());
  for (Index k = 0; k < std::ssize(compared); ++k) {
    beginning.log_amount = std::log(films.codec.encode(begun[compared[k]], row_span(field, 0)));
    scores.block(films.runs(), k * width, 1, width) = (field * films.to_scores).cast<double>();
    for (Index r = 0; r < films.runs(); ++r)
      scores.block(r, k * width, 1, width) = films.at(r, begun.time[compared[k]]).of(films.scores);
  }
  const auto [least, most] = std::ranges::minmax(films.log_amounts);
  constexpr double other_units = 3;  // In the log: twenty times as much, or as little.
  require(beginning.log_amount > least - other_units && beginning.log_amount < most + other_units,
          begun.place(compared.back()),
          ": it is far larger or smaller than any shape of the corpus; give it in the corpus's units");
  beginning.inputs = leading_components(scores, threads);
  constexpr double slight = 0.01;  // Of the variance among all frames. Runs that begin alike still differ by noise.
  const double variance = (films.scores.rowwise() - films.scores.colwise().mean()).rowwise().squaredNorm().mean();
  beginning.is_unlike_corpus = stands_apart(scores, slight * variance * static_cast<double>(compared.size()));
  return beginning;
}

/// The inputs of the beginnings, and beside them those of the parameters that the begun run names.
Matrix with_known_parameters(const RunKriging& kriging, const Matrix& inputs, const Row& setting) {
  ParameterSpace known;
  Matrix settings(inputs.rows(), 0);
  for (Index p = 0; p < setting.size(); ++p) {
    if (!std::isfinite(setting[p])) continue;
    known.parameters.push_back(kriging.space.parameters[p]);
    settings.conservativeResize(Eigen::NoChange, known.size());
    settings.rightCols(1) << kriging.settings.col(p), setting[p];
  }
  const Matrix more = known.to_inputs(settings);
  Matrix all(inputs.rows(), inputs.cols() + more.cols());
  all.leftCols(inputs.cols()) = inputs;
  all.rightCols(more.cols()) = more;
  return all;
}

/// The kriged value of a number that each known run has, and how far the truth may lie from it, nine times in ten.
std::pair<double, double> krige_number(const Matrix& inputs, const Matrix& values) {
  const Index runs = values.rows();
  const nn::GaussianProcess process(inputs.topRows(runs),
                                    nn::fit_covariance(inputs.topRows(runs), nn::centred_gram(values)).covariance);
  std::vector<double> ratios;
  for (Index r = 0; r < runs; ++r) {
    const nn::GaussianProcess::Answer without = process.without(r);
    ratios.push_back(std::abs((without.weights * values).value() - values(r, 0)) / std::sqrt(without.variance));
  }
  const nn::GaussianProcess::Answer answer = process(row_span(inputs, runs));
  const double rank = std::min(1.0, 0.9 * (1 + 1 / static_cast<double>(runs)));
  return {(answer.weights * values).value(), core::quantile(ratios, rank) * std::sqrt(answer.variance)};
}

/// Appends a row to the table of suggested parameters. The first row makes its columns.
/// Each is told from the frames and from the other parameters that are known.
void suggest_parameters(const RunKriging& kriging, const Matrix& of_frames, const Row& setting,
                        const std::string& sequence, io::Columns& table) {
  std::size_t column = 0;
  const auto add = [&]<class Value>(const std::string& name, Value value) {
    if (column == table.size()) table.push_back({name, std::vector<Value>()});
    std::get<std::vector<Value>>(table[column++].values).push_back(std::move(value));
  };
  add("sequence", sequence);
  for (Index p = 0; p < kriging.space.size(); ++p) {
    const ParameterSpace::Parameter& parameter = kriging.space.parameters[p];
    Row others = setting;
    others[p] = NAN;
    const Matrix inputs = with_known_parameters(kriging, of_frames, others);
    if (parameter.categories.empty()) {
      const auto [part, margin] = krige_number(
          inputs, kriging.settings.col(p).unaryExpr([&](double value) { return parameter.part_of(value); }));
      add(parameter.name, parameter.at(part));
      add(parameter.name + "_low", parameter.at(part - margin));
      add(parameter.name + "_high", parameter.at(part + margin));
      continue;
    }
    std::vector<double> shares;
    for (std::size_t c = 0; c < parameter.categories.size(); ++c)
      shares.push_back(
          krige_number(inputs, (kriging.settings.col(p).array() == static_cast<double>(c)).cast<double>()).first);
    add(parameter.name, parameter.categories[std::ranges::max_element(shares) - shares.begin()]);
  }
}

/// From the last frame to the end of the corpus's films, in the steps of the frames so far.
std::vector<double> own_pace(const RunFilms& films, const Beginning& beginning) {
  constexpr double most_frames = 1000;
  const double left = films.end - beginning.last_time;
  require(left > 0.0, "the run has reached the end of the corpus's films, at time ", films.end);
  const double corpus_step =
      (films.end - films.start) * static_cast<double>(films.runs()) / static_cast<double>(films.times.size());
  const auto intervals = static_cast<double>(beginning.frames.size() - 1);
  const double step = std::clamp(intervals > 0 ? (beginning.last_time - beginning.first_time) / intervals : corpus_step,
                                 left / most_frames, left);
  std::vector<double> times;
  for (Index k = 1; static_cast<double>(k) * step <= left * (1 + 1e-9); ++k)
    times.push_back(beginning.last_time + static_cast<double>(k) * step);
  return times;
}

std::vector<double> times_of(const Moments& moments, const std::string& sequence) {
  std::vector<double> times;
  for (std::size_t k = 0; k < moments.time.size(); ++k) {
    if (moments.sequence.empty() || moments.sequence[k] == sequence) times.push_back(moments.time[k]);
  }
  return times;
}

/// Kriging for the rest of a run, with its bound from the known runs that are continued from the same moment.
struct Continuation {
  FilmBlend blend;
  ErrorBound bound;

  Continuation(const RunFilms& films, const Matrix& inputs, double now, int threads)
      : blend(fit_blend(films, inputs.topRows(films.runs()),
                        std::clamp(now, films.start, std::lerp(films.start, films.end, 0.9)), films.end, threads)) {
    constexpr Index most_trials = 240;
    const auto query_of = [&](Index run) {
      return FilmBlend::Query{row_span(inputs, run), now, films.log_amount_at(run, now)};
    };
    const auto truth_of = [&](Index frame) { return films.shape_of(frame); };
    bound = ErrorBound(films, blend, cross_validate(films, blend, most_trials, query_of, truth_of, threads));
  }
};

Shape frame_so_far(const Shapes& begun, const Beginning& beginning, double time) {
  if (beginning.frames.size() == 1) return Shape(begun[beginning.frames[0]]);
  return Shape(interpolate(begun.select(beginning.frames), {{time}}, {}, {1})[0]);
}

/// How far the run's last frame lies from where kriging puts it. A free drop carries that on; a wall or a mirror does
/// not let it.
geometry::Point offset_from(const Shape& kriged, geometry::ShapeView last, const FieldCodec& codec) {
  const geometry::Domain& constraints = codec.constraints;
  if (kriged.bodies() == 0 || !constraints.walls.empty()) return geometry::Point::Zero();
  geometry::Point offset = centroid(last) - centroid(kriged);
  if (constraints.axis) offset = offset.dot(constraints.axis->direction) * constraints.axis->direction;
  for (const geometry::Line& mirror : constraints.mirrors) offset = offset.dot(mirror.direction) * mirror.direction;
  return offset;
}

/// Appends the run's frames to the result, and says whether it is like the known runs.
bool continue_run(const RunKriging& kriging, const Shapes& begun, const Beginning& beginning, const Row& setting,
                  std::span<const double> times, int threads, Forecast& result) {
  const RunFilms& films = kriging.films;
  const bool is_like_corpus = !beginning.is_unlike_corpus && is_in_range(kriging.space, setting);
  const Matrix inputs = with_known_parameters(kriging, beginning.inputs, setting);
  Continuation continuation(films, inputs, beginning.last_time, threads);
  if (kriging.predictor) continuation.bound.least = kriging.predictor->bound.least;
  const FilmBlend::Query query{row_span(inputs, films.runs()), beginning.last_time, beginning.log_amount};
  const geometry::Point offset = beginning.last_time > films.end
                                     ? geometry::Point::Zero()
                                     : offset_from(continuation.blend(films, query, beginning.last_time).shape,
                                                   begun[beginning.frames.back()], films.codec);
  std::vector<Shape> frames(times.size());
  std::vector<double> errors(times.size());
  core::parallel_for(std::ssize(times), threads, [&](Index k) {
    FilmBlend::Answer answer = continuation.blend(films, query, times[k]);
    errors[k] = continuation.bound(continuation.blend, times[k], answer.variance);
    for (geometry::Point& point : answer.shape.points) point += offset;
    const bool is_past = times[k] >= beginning.first_time && times[k] <= beginning.last_time;
    frames[k] = is_past ? frame_so_far(begun, beginning, times[k]) : std::move(answer.shape);
  });

  const double slack = (films.end - films.start) / 100;
  for (std::size_t k = 0; k < times.size(); ++k) {
    result.shapes.add(frames[k]);
    result.shapes.time.push_back(times[k]);
    if (!begun.sequence.empty()) result.shapes.sequence.push_back(begun.sequence[beginning.frames[0]]);
    result.errors.push_back(errors[k]);
    result.outside.push_back(times[k] > std::max(films.end + slack, beginning.last_time) ||
                             times[k] < std::min(films.start - slack, beginning.first_time));
  }
  result.runs = continuation.bound.runs;
  return is_like_corpus;
}

}  // namespace

Forecast forecast(const Model& model, const Shapes& begun, const Moments& moments, const Execution& execution) {
  require(model.kriging && model.kriging->films.end > model.kriging->films.start,
          "the model cannot forecast: that takes a fit on five or more runs, each a sequence with times, and a "
          "map-effort above 0");
  require(begun.size() > 0, "there are no frames to go on from");
  require(!begun.time.empty(), begun.heading(),
          "the frames have no times, so they cannot be placed among the corpus's");
  require(moments.sequence.empty() || moments.sequence.size() == moments.time.size(),
          "each time needs a sequence, or none");
  for (const double time : moments.time) require(std::isfinite(time), "a time must be a finite number, not ", time);
  for (const std::string& name : moments.sequence)
    require(std::ranges::count(begun.sequence, name) > 0, begun.heading(), "it has no sequence '", name, "'");
  const RunKriging& kriging = *model.kriging;
  const std::vector<std::vector<Index>> sequences = begun.sequences();

  Forecast result;
  std::vector<Index> unlike;
  for (Index s = 0; s < std::ssize(sequences); ++s) {
    execution.report("forecasting", s, std::ssize(sequences));
    const Beginning beginning = describe_beginning(kriging.films, begun, sequences[s], execution.threads);
    const std::string name = begun.sequence.empty() ? "" : begun.sequence[sequences[s][0]];
    const std::vector<double> asked =
        moments.time.empty() ? own_pace(kriging.films, beginning) : times_of(moments, name);
    const Row setting = setting_of(kriging.space, begun, beginning.frames[0]);
    const Index first = result.shapes.size();
    if (!continue_run(kriging, begun, beginning, setting, asked, execution.threads, result)) {
      for (Index i = first; i < result.shapes.size(); ++i) unlike.push_back(i);
    }
    suggest_parameters(kriging, beginning.inputs, setting, name, result.parameters);
  }
  std::vector<Index> beyond = core::iota(result.shapes.size());
  std::erase_if(beyond, [&](Index i) { return !result.outside[i]; });
  for (const Index i : unlike) result.outside[i] = true;
  result.shapes.domain() = model.domain;
  result.shapes.y_down = model.y_points_down();
  add_prediction_marks(result.shapes, result.errors, result.outside);

  execution.tell_of(unlike, "outside-envelope",
                    text(unlike.size(),
                         " frames continue a run that began unlike any of the corpus, or whose parameters lie outside "
                         "the sampled range; they are guesses, and their error bounds do not hold."));
  execution.tell_of(
      beyond, "beyond-times",
      text(beyond.size(), " frames lie beyond the corpus's times, which run from ", kriging.films.start, " to ",
           kriging.films.end, "; they hold the state at its end, and their error bounds do not hold."));
  return result;
}

}  // namespace shrom
