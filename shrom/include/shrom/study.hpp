#pragma once

// What a study compares. study_runner.hpp runs it.

#include <shrom/options.hpp>
#include <shrom/shape_classes.hpp>

namespace shrom {

/// One row of a study: a configuration, trained once for each seed.
struct Arm {
  std::string label;
  std::string settings;  ///< As parse_options reads them.
  Index reference = 0;   ///< The row that it is tested against.
  /// Trains one model on shapes of one body and another on the rest.
  bool per_topology = false;
  /// Runs on perturbed classes of emulsion_drops(), in place of the study's corpus.
  std::optional<ClassOptions> classes;
};

struct Study {
  std::string name;
  std::string title;
  std::vector<std::string> measures;
  std::vector<Arm> arms;
};

/// The studies of both papers, each with the default recipe as one more row.
[[nodiscard]] std::vector<Study> built_in_studies();

/// Every combination of the values in `grid`, such as "dim=2,5 recipe=default,paper". Where one value is itself a list,
/// values are separated by '/' or '|': "widths=64,64/128,128". Throws InputError if a name or value will not do.
[[nodiscard]] Study grid_study(std::string_view grid);

}  // namespace shrom
