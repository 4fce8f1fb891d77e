#include <shrom/core/random.hpp>
#include <shrom/io/table.hpp>
#include <shrom/prediction.hpp>

#include "surrogate/prediction_marks.hpp"
#include "surrogate/predictors.hpp"

namespace shrom {
namespace {

constexpr std::array<std::string_view, 2> mark_names{"error_bound", "outside"};

std::vector<double> values_in(const io::Table& table, Index column, const ParameterSpace::Parameter& parameter) {
  if (parameter.categories.empty()) return table.numbers(column);
  std::vector<double> positions;
  for (const std::string& name : table.texts(column))
    positions.push_back(
        with_place([&] { return table.place(std::ssize(positions)); }, [&] { return parameter.parse(name); }));
  return positions;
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

void add_prediction_marks(Shapes& shapes, std::span<const double> errors, const std::vector<bool>& outside) {
  shapes.parameter_names.insert(shapes.parameter_names.end(), mark_names.begin(), mark_names.end());
  shapes.parameters.conservativeResize(shapes.size(), std::ssize(shapes.parameter_names));
  for (Index i = 0; i < shapes.size(); ++i) shapes.parameters.row(i).tail(2) << errors[i], outside[i] ? 1.0 : 0.0;
}

bool has_prediction_marks(const Shapes& shapes) {
  const std::span<const std::string> names = shapes.parameter_names;
  return names.size() >= mark_names.size() && std::ranges::equal(names.last(mark_names.size()), mark_names);
}

void drop_prediction_marks(Shapes& shapes) {
  shapes.parameter_names.resize(shapes.parameter_names.size() - mark_names.size());
  shapes.parameters.conservativeResize(shapes.size(), std::ssize(shapes.parameter_names));
}

const ParameterSpace& parameters_of(const Model& model) {
  if (model.parameters.size() > 0) return model.parameters;
  const auto says_why = [](const std::string& remark) { return remark.starts_with(prediction_not_learned); };
  const auto remark = std::ranges::find_if(model.summary.remarks, says_why);
  if (remark != model.summary.remarks.end()) refuse("the model cannot predict: ", *remark);
  refuse("the model cannot predict: it was fitted on shapes without parameters, or with map-effort 0");
}

Prediction predict(const Model& model, const MatrixView& parameters, const Execution& execution) {
  (void)parameters_of(model);
  const bool kriges = predicts_by_kriging(model);
  Prediction prediction = (kriges ? predict_by_kriging : predict_by_network)(model, parameters, execution);
  if (kriges) prediction.codes = model.encode(prediction.shapes, execution.without_notices(), {.keep_going = true}).z;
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
  add_prediction_marks(prediction.shapes, prediction.errors, prediction.outside);
  tell_of_guesses(prediction, execution);
  return prediction;
}

Settings read_settings(const std::filesystem::path& path, const Model& model, const io::TableOptions& format) {
  const ParameterSpace& space = parameters_of(model);
  const io::Table table = io::read_table(path, format);
  require(table.rows() > 0, path.string(), ": it has no rows");
  Settings settings{Matrix(table.rows(), space.size())};
  for (Index p = 0; p < space.size(); ++p) {
    const ParameterSpace::Parameter& parameter = space.parameters[p];
    const std::optional<Index> column = table.find(parameter.name);
    require(column || parameter.low == parameter.high, path.string(), ": it has no column ", parameter.name,
            ", which the model predicts from");
    const std::vector<double> values =
        column ? values_in(table, *column, parameter) : std::vector(table.rows(), parameter.low);
    settings.parameters.col(p) = as_row(std::span(values)).transpose();
  }
  for (const auto& [name, texts] :
       {std::pair("shape", &settings.id), {"label", &settings.label}, {"sequence", &settings.sequence}}) {
    if (const std::optional<Index> column = table.find(name)) *texts = table.texts(*column);
  }
  return settings;
}

}  // namespace shrom
