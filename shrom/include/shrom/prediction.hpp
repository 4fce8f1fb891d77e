#pragma once

#include <shrom/model.hpp>

namespace shrom {

struct Prediction {
  Shapes shapes;  ///< With their parameters, and times if the corpus had them.
  MatrixF codes;
  std::vector<double> errors;  ///< Nine times in ten, 1 - IoU with the true shape, centroids aligned, is below this.
  std::vector<bool> outside;   ///< Whether the row lies outside the sampled envelope, where that does not hold.
  Index runs = 0;              ///< How many runs the bound rests on, if kriging answered.
};

/// What the model predicts from. Throws InputError, with the reason, if it cannot predict.
[[nodiscard]] const ParameterSpace& parameters_of(const Model& model);

/// One shape for each row of `parameters`, whose columns are those of parameters_of(), in order.
[[nodiscard]] Prediction predict(const Model& model, const MatrixView& parameters, const Execution& execution = {});

/// The answer of the model's network, also where kriging does better. Unlike kriging, it has not seen the held-out
/// runs. The columns are the parameter map's names. Throws InputError if the model has no such network.
[[nodiscard]] Prediction predict_by_network(const Model& model, const MatrixView& parameters,
                                            const Execution& execution = {});

/// The columns of a table that the model predicts from, found by name, and its ids, labels and sequences if it has any.
struct Settings {
  Matrix parameters;
  std::vector<std::string> id;
  std::vector<std::string> label;
  std::vector<std::string> sequence;
};
[[nodiscard]] Settings read_settings(const std::filesystem::path& path, const Model& model,
                                     const io::TableOptions& format = {});

/// The same for such a table, ready to be written: each outline has its id, label and sequence, and two more
/// parameters, error_bound and outside. A fit does not learn from those two.
[[nodiscard]] Prediction predict(const Model& model, const Settings& settings, const Execution& execution = {});

}  // namespace shrom
