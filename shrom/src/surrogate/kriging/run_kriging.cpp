#include "surrogate/kriging/run_kriging.hpp"

#include <shrom/io/domain_arrays.hpp>

#include "surrogate/campaign_file.hpp"

namespace shrom {
namespace {

void check_kriging(bool is_sound, std::string_view part) {
  require(is_sound, "the model is damaged: its runs' ", part, " do not fit the rest");
}

template <class T>
MatrixOf<T> finite_matrix(const io::Archive& archive, const std::string& name, Index rows, Index columns) {
  MatrixOf<T> matrix = archive.matrix<T>("runs/" + name);
  check_kriging((rows < 0 ? matrix.rows() > 0 : matrix.rows() == rows) && (columns < 0 || matrix.cols() == columns) &&
                    matrix.allFinite(),
                name);
  return matrix;
}

std::vector<double> finite_numbers(const io::Archive& archive, const std::string& name, Index count) {
  std::vector<double> numbers = archive.numbers("runs/" + name);
  check_kriging(std::ssize(numbers) == count && as_row(std::span(numbers)).allFinite(), name);
  return numbers;
}

void add_films(io::ArchiveWriter& archive, const RunFilms& films) {
  const auto& [origin, direction] = films.codec.main;
  archive.add("runs/main_line", std::vector{origin.x(), origin.y(), direction.x(), direction.y()});
  archive.add_number("runs/revolved", films.codec.revolved ? 1 : 0);
  io::add_domain(archive, films.codec.constraints, "runs/");
  archive.add("runs/first", films.first);
  archive.add("runs/times", films.times);
  archive.add("runs/log_amounts", films.log_amounts);
  archive.add("runs/fields", MatrixViewF(films.fields));
  archive.add("runs/to_scores", MatrixViewF(films.to_scores));
  archive.add("runs/scores", MatrixView(films.scores));
}

RunFilms read_films(const io::Archive& archive) {
  const std::vector<double> line = finite_numbers(archive, "main_line", 4);
  RunFilms films{{{{line[0], line[1]}, {line[2], line[3]}},
                  archive.number("runs/revolved") != 0,
                  io::read_domain(archive, "runs/")}};
  films.first = archive.indices("runs/first");
  check_kriging(films.first.size() > 2 && films.first[0] == 0 &&
                    std::ranges::adjacent_find(films.first, std::greater_equal()) == films.first.end(),
                "offsets");
  const Index frames = films.first.back();
  films.times = finite_numbers(archive, "times", frames);
  films.log_amounts = finite_numbers(archive, "log_amounts", frames);
  films.fields = finite_matrix<float>(archive, "fields", frames, films.codec.width());
  films.to_scores = finite_matrix<float>(archive, "to_scores", films.codec.width(), -1);
  films.scores = finite_matrix<double>(archive, "scores", frames, films.to_scores.cols());
  films.finish();
  return films;
}

void add_predictor(io::ArchiveWriter& archive, const RunKriging::Predictor& predictor) {
  for (std::size_t k = 0; k < predictor.blend.weighings.size(); ++k) {
    archive.add(text("runs/pace", k), MatrixView(predictor.blend.weighings[k].pace));
    archive.add(text("runs/covariances", k), MatrixView(predictor.blend.weighings[k].covariances));
    archive.add_number(text("runs/trend", k), predictor.blend.weighings[k].kernel == nn::Kernel::trend ? 1 : 0);
  }
  archive.add("runs/amount_lengths", MatrixView(predictor.amount_covariance.lengths));
  archive.add_number("runs/amount_noise", predictor.amount_covariance.noise);
  archive.add("runs/typical_errors", MatrixView(predictor.bound.typical));
  archive.add("runs/bound",
              std::vector{predictor.bound.factor, static_cast<double>(predictor.bound.runs), predictor.bound.least});
}

RunKriging::Predictor read_predictor(const io::Archive& archive, const RunKriging& kriging) {
  RunKriging::Predictor predictor{{kriging.space.to_inputs(kriging.settings), kriging.films.start, kriging.films.end}};
  const Index inputs = predictor.blend.inputs.cols();
  const Index knots = kriging.films.end > kriging.films.start ? -1 : 1;
  for (Index k = 0; archive.has(text("runs/pace", k)); ++k) {
    predictor.blend.weighings.push_back(
        {finite_matrix<double>(archive, text("pace", k), 1, inputs),
         finite_matrix<double>(archive, text("covariances", k), knots, inputs + 1),
         archive.number(text("runs/trend", k)) != 0 ? nn::Kernel::trend : nn::Kernel::smooth});
  }
  predictor.amount_covariance = {finite_matrix<double>(archive, "amount_lengths", 1, inputs),
                                 finite_numbers(archive, "amount_noise", 1)[0]};
  predictor.bound.typical = finite_matrix<double>(archive, "typical_errors", knots, 2);
  const std::vector<double> bound = finite_numbers(archive, "bound", 3);
  predictor.bound.factor = bound[0];
  predictor.bound.runs = std::lround(bound[1]);
  predictor.bound.least = bound[2];
  return predictor;
}

}  // namespace

FilmBlend::Query RunKriging::query_for(std::span<const double> input, Index left_out) const {
  constexpr double ignored = 1e12;
  if (!predictor) refuse("the model does not predict by kriging");
  Row extra_noise = Row::Zero(films.runs());
  if (left_out >= 0) extra_noise[left_out] = ignored;
  const Row weights = nn::krige(predictor->blend.inputs, predictor->amount_covariance, extra_noise, input).weights;
  double log_amount = 0.0;
  for (Index r = 0; r < films.runs(); ++r) log_amount += weights[r] * films.log_amount_at(r, films.end);
  return {input, films.end, log_amount, left_out};
}

void add_kriging(io::ArchiveWriter& archive, const RunKriging& kriging) {
  if (kriging.space.size() > 0) add_settings(archive, "runs/", kriging.space, kriging.settings);
  archive.add_number("runs/timed", kriging.is_timed ? 1 : 0);
  add_films(archive, kriging.films);
  if (kriging.predictor) add_predictor(archive, *kriging.predictor);
}

std::shared_ptr<const RunKriging> read_kriging(const io::Archive& archive) {
  if (!archive.has("runs/fields")) return nullptr;
  const auto kriging = std::make_shared<RunKriging>();
  kriging->is_timed = archive.number("runs/timed") != 0;
  kriging->films = read_films(archive);
  kriging->settings.resize(kriging->films.runs(), 0);
  if (archive.has("runs/settings")) std::tie(kriging->space, kriging->settings) = read_settings(archive, "runs/");
  check_kriging(kriging->settings.rows() == kriging->films.runs(), "settings");
  if (archive.has("runs/pace0")) kriging->predictor = read_predictor(archive, *kriging);
  return kriging;
}

}  // namespace shrom
