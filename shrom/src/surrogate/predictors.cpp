// The two predictors behind predict(): kriging over whole runs, and the network.

#include "surrogate/predictors.hpp"

#include <shrom/core/parallel.hpp>

#include "surrogate/kriging/run_kriging.hpp"

namespace shrom {
namespace {

void check_settings(const ParameterSpace& space, const MatrixView& settings) {
  require(settings.cols() == space.size(), "the model has ", space.size(), " parameters, not ", settings.cols());
  for (Index i = 0; i < settings.rows(); ++i) {
    require(settings.row(i).allFinite(), "row ", i, " of the parameters is not finite");
    for (Index p = 0; p < space.size(); ++p) {
      const auto count = static_cast<double>(space.parameters[p].categories.size());
      const double value = settings(i, p);
      require(count == 0 || (value == std::floor(value) && value >= 0 && value < count), "row ", i, ": ",
              space.parameters[p].name, " is a category, and must be the position of one of its ", count,
              " names, not ", value);
    }
  }
}

ParameterSpace space_of(const ParameterMap& map) {
  ParameterSpace space;
  for (Index p = 0; p < std::ssize(map.names); ++p)
    space.parameters.push_back({.name = map.names[p], .low = map.low[p], .high = map.high[p]});
  return space;
}

void describe(const Model& model, const ParameterSpace& space, const MatrixView& settings, Prediction& prediction) {
  attach_settings(space, settings, prediction.shapes);
  prediction.shapes.domain() = model.domain;
  prediction.shapes.y_down = model.y_points_down();
  for (Index i = 0; i < settings.rows(); ++i) prediction.outside.push_back(!is_in_range(space, settings.row(i)));
}

}  // namespace

bool is_in_range(const ParameterSpace& space, const Row& setting) {
  constexpr double slack = 0.01;     // Of the range.
  constexpr double rounding = 1e-6;  // Of a value that never varied.
  for (Index p = 0; p < space.size(); ++p) {
    const ParameterSpace::Parameter& parameter = space.parameters[p];
    const bool is_outside = parameter.low < parameter.high
                                ? std::abs(parameter.part_of(setting[p]) - 0.5) > 0.5 + slack
                                : std::abs(setting[p] - parameter.low) > rounding * std::abs(parameter.low);
    if (is_outside && !std::isnan(setting[p])) return false;
  }
  return true;
}

bool predicts_by_kriging(const Model& model) { return model.kriging && model.kriging->predictor; }

ParameterSpace find_parameters(const Model& model) {
  if (!predicts_by_kriging(model)) return model.parameter_map ? space_of(*model.parameter_map) : ParameterSpace();
  ParameterSpace space = model.kriging->space;
  const RunFilms& films = model.kriging->films;
  if (model.kriging->is_timed) space.parameters.push_back({.name = "time", .low = films.start, .high = films.end});
  return space;
}

void attach_settings(const ParameterSpace& space, const MatrixView& settings, Shapes& shapes) {
  for (Index p = 0; p < space.size(); ++p) {
    const ParameterSpace::Parameter& parameter = space.parameters[p];
    const auto column = settings.col(p);
    if (parameter.name == "time") {
      shapes.time.assign(column.begin(), column.end());
    } else if (parameter.categories.empty()) {
      shapes.parameter_names.push_back(parameter.name);
      shapes.parameters.conservativeResize(settings.rows(), std::ssize(shapes.parameter_names));
      shapes.parameters.rightCols(1) = column;
    } else {
      shapes.notes.push_back({parameter.name, parameter.names_of(std::vector(column.begin(), column.end()))});
    }
  }
}

Row setting_of(const ParameterSpace& space, const Shapes& shapes, Index shape) {
  Row setting = Row::Constant(space.size(), NAN);
  for (Index p = 0; p < space.size(); ++p) {
    const ParameterSpace::Parameter& parameter = space.parameters[p];
    const auto number = std::ranges::find(shapes.parameter_names, parameter.name);
    const auto note = std::ranges::find(shapes.notes, parameter.name, &geometry::Note::name);
    if (number != shapes.parameter_names.end() && parameter.categories.empty())
      setting[p] = shapes.parameters(shape, number - shapes.parameter_names.begin());
    if (note != shapes.notes.end() && !note->values[shape].empty()) setting[p] = parameter.parse(note->values[shape]);
  }
  return setting;
}

Prediction predict_by_network(const Model& model, const MatrixView& parameters, const Execution& execution) {
  constexpr float furthest_input = 20;  // An answer so far outside the data is of no use, and further out it overflows.
  if (!model.parameter_map) refuse("the model has no network that predicts");
  const ParameterMap& map = *model.parameter_map;
  const ParameterSpace space = space_of(map);
  check_settings(space, parameters);
  const MatrixF inputs = map.to_inputs(parameters).cwiseMax(-furthest_input).cwiseMin(furthest_input);
  ParameterMap::Answer answer = map(inputs, execution.threads);
  Prediction prediction{model.representation.to_shapes(answer.features.values, answer.features.poses, execution),
                        encode(model.codec, answer.features.values, execution.threads), std::move(answer.errors)};
  describe(model, space, parameters, prediction);
  const std::vector<double> distances = map.distances_to_settings(inputs, execution.threads);
  for (Index i = 0; i < parameters.rows(); ++i)
    prediction.outside[i] = prediction.outside[i] || distances[i] > map.reach;
  return prediction;
}

Prediction predict_by_kriging(const Model& model, const MatrixView& parameters, const Execution& execution) {
  constexpr Index rows_a_task = 16;
  constexpr double furthest_input = 100;  // There, every run is as far as any other.
  const RunKriging& kriging = *model.kriging;
  if (!kriging.predictor) refuse("the model does not predict by kriging");
  const RunKriging::Predictor& predictor = *kriging.predictor;
  check_settings(model.parameters, parameters);
  const Matrix inputs = kriging.space.to_inputs(parameters.leftCols(kriging.space.size()))
                            .cwiseMax(-furthest_input)
                            .cwiseMin(furthest_input);

  std::vector<Shape> outlines(parameters.rows());
  Prediction prediction{.errors = std::vector<double>(outlines.size()), .runs = predictor.bound.runs};
  core::parallel_blocks(parameters.rows(), rows_a_task, execution, "predicting", [&](Index begin, Index end) {
    FilmBlend::Query query;
    for (Index i = begin; i < end; ++i) {
      if (i == begin || inputs.row(i) != inputs.row(i - 1)) query = kriging.query_for(row_span(inputs, i));
      const double time = kriging.is_timed ? parameters(i, parameters.cols() - 1) : 0.0;
      FilmBlend::Answer answer = predictor.blend(kriging.films, query, time);
      outlines[i] = std::move(answer.shape);
      prediction.errors[i] = predictor.bound(predictor.blend, time, answer.variance);
    }
  });
  for (const Shape& outline : outlines) prediction.shapes.add(outline);
  describe(model, model.parameters, parameters, prediction);
  for (Index i = 0; i < parameters.rows() && kriging.is_timed; ++i) {
    if (!kriging.films.cover(parameters(i, parameters.cols() - 1))) prediction.outside[i] = true;
  }
  return prediction;
}

}  // namespace shrom
