#pragma once

#include <shrom/measures.hpp>
#include <shrom/study.hpp>

#include <filesystem>

namespace shrom {

/// One measure of one row, over the seeds.
struct Estimate {
  double mean;
  double sd;  ///< With denominator n - 1.
  /// The gap to the reference row, over the pooled standard deviation sqrt((sd^2 + sd'^2) / 2). NaN for that row
  /// itself.
  double pooled_sds;

  /// The paper's rule.
  [[nodiscard]] bool significant() const { return std::abs(pooled_sds) > 2; }
};

struct StudyTable {
  Study study;
  Index seeds;
  std::vector<std::vector<Estimate>> estimates;  ///< By row, then measure.
};

/// `runs` holds the figures of each row's seeds. Measures that no run has are left out.
[[nodiscard]] StudyTable summarise(Study study, const std::vector<std::vector<Figures>>& runs);

/// A heading and a table for each study, and then a key.
[[nodiscard]] std::string to_markdown(std::span<const StudyTable> tables);

/// One line for each study, row and measure.
void write_study_csv(const std::filesystem::path& path, std::span<const StudyTable> tables);

}  // namespace shrom
