#pragma once

#include <shrom/prediction.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

[[nodiscard]] bool predicts_by_kriging(const Model& model);

/// As predict(), but without the codes and without notices.
[[nodiscard]] Prediction predict_by_kriging(const Model& model, const MatrixView& parameters,
                                            const Execution& execution);

/// Those of whichever predictor answers.
[[nodiscard]] ParameterSpace find_parameters(const Model& model);

/// Gives each shape its row of settings: numbers as parameters, categories as notes, and time.
void attach_settings(const ParameterSpace& space, const MatrixView& settings, Shapes& shapes);

/// The setting of a shape, or NaN for what it does not say. Throws InputError for a category that the space lacks.
[[nodiscard]] Row setting_of(const ParameterSpace& space, const Shapes& shapes, Index shape);
/// Whether each value that is known lies in its sampled range.
[[nodiscard]] bool is_in_range(const ParameterSpace& space, const Row& setting);

}  // namespace shrom
#pragma GCC visibility pop
