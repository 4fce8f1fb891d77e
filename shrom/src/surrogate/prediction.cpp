#include <shrom/core/random.hpp>
#include <shrom/io/table.hpp>
#include <shrom/prediction.hpp>

#include "surrogate/prediction_marks.hpp"

namespace shrom {
namespace {

constexpr std::array<std::string_view, 2> mark_names{"error_bound", "outside"};

void add_prediction_marks(Prediction& prediction) {
  Shapes& shapes = prediction.shapes;
  shapes.parameter_names.insert(shapes.parameter_names.end(), mark_names.begin(), mark_names.end());
  shapes.parameters.conservativeResize(shapes.size(), std::ssize(shapes.parameter_names));
  for (Index i = 0; i < shapes.size(); ++i)
    shapes.parameters.row(i).tail(2) << prediction.errors[i], prediction.outside[i] ? 1.0 : 0.0;
}

void tell_of_guesses(const Prediction& prediction, const Execution& execution) {
  std::vector<Index> rows = core::iota(prediction.shapes.size());
  std::erase_if(rows, [&](Index i) { return !prediction.outside[i]; });
  if (rows.empty()) return;
  execution.tell_of(
      rows, "outside-envelope",
      text(rows.size(), " of ", prediction.shapes.size(),
           " rows lie outside the sampled envelope, the first being shape ", prediction.shapes.name(rows[0]),
           "; their outlines are guesses, and their error bounds do not hold."));
}

}  // namespace

bool has_prediction_marks(const Shapes& shapes) {
  const std::span<const std::string> names = shapes.parameter_names;
  return names.size() >= mark_names.size() && std::ranges::equal(names.last(mark_names.size()), mark_names);
}

void drop_prediction_marks(Shapes& shapes) {
  shapes.parameter_names.resize(shapes.parameter_names.size() - mark_names.size());
  shapes.parameters.conservativeResize(shapes.size(), std::ssize(shapes.parameter_names));
}

const ParameterMap& parameter_map_of(const Model& model) {
  if (model.parameter_map) return *model.parameter_map;
  const auto says_why = [](const std::string& remark) { return remark.starts_with(prediction_not_learned); };
  const auto remark = std::ranges::find_if(model.summary.remarks, says_why);
  if (remark != model.summary.remarks.end()) refuse("the model cannot predict: ", *remark);
  refuse("the model cannot predict: it was fitted on shapes without parameters, or with map-effort 0");
}

Prediction predict(const Model& model, const MatrixView& parameters, const Execution& execution) {
  const ParameterMap& map = parameter_map_of(model);
  require(parameters.cols() == std::ssize(map.names), "the model has ", map.names.size(), " parameters, not ",
          parameters.cols());
  for (Index i = 0; i < parameters.rows(); ++i)
    require(parameters.row(i).allFinite(), "row ", i, " of the parameters is not finite");

  // A network's answer far outside its data is of no use, and further out it overflows.
  const MatrixF inputs = map.to_inputs(parameters).cwiseMax(-20.0F).cwiseMin(20.0F);
  ParameterMap::Answer answer = map(inputs, execution.threads);
  Prediction prediction{model.representation.to_shapes(answer.features.values, answer.features.poses, execution),
                        encode(model.codec, answer.features.values, execution.threads), std::move(answer.errors)};
  const Row slack =
      (map.high.array() > map.low.array()).select(0.01 * (map.high - map.low), 1e-6 * map.high.cwiseAbs());
  const std::vector<double> distances = map.distances_to_settings(inputs, execution.threads);
  for (Index i = 0; i < parameters.rows(); ++i) {
    const bool in_range = (parameters.row(i).array() >= (map.low - slack).array() &&
                           parameters.row(i).array() <= (map.high + slack).array())
                              .all();
    prediction.outside.push_back(!in_range || distances[i] > map.reach);
  }

  Shapes& shapes = prediction.shapes;
  const bool timed = map.names.back() == "time";
  shapes.parameter_names.assign(map.names.begin(), map.names.end() - (timed ? 1 : 0));
  shapes.parameters = parameters.leftCols(std::ssize(shapes.parameter_names));
  if (timed) {
    for (Index i = 0; i < parameters.rows(); ++i) shapes.time.push_back(parameters(i, parameters.cols() - 1));
  }
  shapes.domain() = model.domain;
  shapes.y_down = model.y_points_down();
  tell_of_guesses(prediction, execution);
  return prediction;
}

Prediction predict(const Model& model, const Settings& settings, const Execution& execution) {
  for (const auto* texts : {&settings.id, &settings.label, &settings.sequence}) {
    require(texts->empty() || std::ssize(*texts) == settings.parameters.rows(),
            "there must be as many ids, labels and sequences as settings, or none");
  }
  Prediction prediction = predict(model, settings.parameters, execution.without_notices());
  prediction.shapes.id = settings.id;
  prediction.shapes.label = settings.label;
  prediction.shapes.sequence = settings.sequence;
  add_prediction_marks(prediction);
  tell_of_guesses(prediction, execution);
  return prediction;
}

Settings read_settings(const std::filesystem::path& path, const Model& model, const io::TableOptions& format) {
  const ParameterMap& map = parameter_map_of(model);
  const io::Table table = io::read_table(path, format);
  require(table.rows() > 0, path.string(), ": it has no rows");
  Settings settings{Matrix(table.rows(), map.names.size())};
  for (Index p = 0; p < settings.parameters.cols(); ++p) {
    const std::optional<Index> column = table.find(map.names[p]);
    require(column || map.low[p] == map.high[p], path.string(), ": it has no column ", map.names[p],
            ", which the model predicts from");
    const std::vector<double> values = column ? table.numbers(*column) : std::vector(table.rows(), map.low[p]);
    settings.parameters.col(p) = as_row(std::span(values)).transpose();
  }
  for (const auto& [name, texts] :
       {std::pair("shape", &settings.id), {"label", &settings.label}, {"sequence", &settings.sequence}}) {
    if (const std::optional<Index> column = table.find(name)) *texts = table.texts(*column);
  }
  return settings;
}

}  // namespace shrom
