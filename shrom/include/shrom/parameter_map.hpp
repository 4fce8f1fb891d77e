#pragma once

#include <shrom/codec.hpp>

namespace shrom {

/// Parameters -> shape. The network answers with a whole outline rather than a code, so that a prediction is not
/// limited to what a small latent can decode.
struct ParameterMap {
  static constexpr Index pose_columns = 5;

  std::vector<std::string> names;  ///< The corpus's parameters, and last "time" if it had times.
  Row low;                         ///< The sampled range of each.
  Row high;
  MatrixF settings;    ///< A sample of the corpus's settings, as inputs.
  double reach = 0.0;  ///< An input further than this from all of them lies outside the envelope.

  Chart<float> chart;
  nn::Mlp<float> shape;  ///< To the chart's output.
  nn::Mlp<float> pose;   ///< To the log of the size, x, y, and the angle's cosine and sine; standardised.
  Row pose_mean;
  Row pose_scale;
  nn::Mlp<float> error;       ///< To the log of the typical 1 - IoU.
  double error_factor = 1.0;  ///< Times that, it bounded 90% of the held-out errors.

  /// Each parameter's range as [-2, 2]; 0 for a constant one.
  [[nodiscard]] MatrixF to_inputs(const MatrixView& parameters) const;
  [[nodiscard]] Matrix to_parameters(const MatrixViewF& inputs) const;

  struct Answer {
    Features features;
    std::vector<double> errors;  ///< The 90% bound on 1 - IoU, with centroids aligned.
  };
  [[nodiscard]] Answer operator()(const MatrixViewF& inputs, int threads = 0) const;

  /// The distance from each input to the nearest of `settings`.
  [[nodiscard]] std::vector<double> distances_to_settings(const MatrixViewF& inputs, int threads = 0) const;
};

/// Each shape's parameters, and last its time if there are times.
[[nodiscard]] Matrix parameters_with_time(const Shapes& shapes);
[[nodiscard]] std::vector<std::string> parameter_names_with_time(const Shapes& shapes);

/// R^2 of each column.
[[nodiscard]] Row explained_variance(const MatrixViewF& predicted, const MatrixViewF& truth);

/// How the remark of a fit begins that gives the reason for having no map.
inline constexpr std::string_view prediction_not_learned = "prediction is not learned, since ";
/// The remark of a fit whose network was calibrated on shapes that it had seen.
inline constexpr std::string_view bounds_too_hopeful =
    "no shapes were held out, so predictions' error bounds are too hopeful";

}  // namespace shrom
