#pragma once

// Charts of numbers, each as the text of an SVG file.

#include <shrom/study_table.hpp>

namespace shrom::report {

struct Series {
  std::string name;
  std::vector<double> values;
};

/// Losses against the step, on a logarithmic axis. Values that are not positive are left out.
[[nodiscard]] std::string loss_chart(std::string_view title, std::span<const double> steps,
                                     std::span<const Series> losses);

/// Stacked counts over logarithmic bins. Values that are not positive are left out.
[[nodiscard]] std::string histogram_chart(const std::string& quantity, std::span<const Series> groups);

/// Predicted against true values, with the line on which they agree and R^2.
[[nodiscard]] std::string agreement_chart(std::string_view quantity, std::span<const double> truth,
                                          std::span<const double> predicted);

/// A panel for each measure, with a bar for each row's mean and a whisker for its standard deviation.
[[nodiscard]] std::string study_chart(const StudyTable& table);

}  // namespace shrom::report
