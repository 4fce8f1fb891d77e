#pragma once

#include <shrom/model.hpp>

namespace shrom {

struct Prediction {
  Shapes shapes;  ///< With their parameters, and times if the corpus had them.
  MatrixF codes;
  std::vector<double> errors;  ///< Nine times in ten, 1 - IoU with the true shape, centroids aligned, is below this.
  std::vector<bool> outside;   ///< Whether the row lies outside the sampled envelope, where that does not hold.
};

/// The model's parameter map. Throws InputError if it has none.
[[nodiscard]] const ParameterMap& parameter_map_of(const Model& model);

/// One shape for each row of `parameters`, whose columns are the parameter map's names, in order.
[[nodiscard]] Prediction predict(const Model& model, const MatrixView& parameters, const Execution& execution = {});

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
