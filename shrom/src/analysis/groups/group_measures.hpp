#pragma once

#include "analysis/groups/grouping.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

struct MeasureComparison {
  io::Columns medians;  ///< A row for each group, and a column for each measure.
  io::Columns tests;    ///< As GroupComparison::measures.
};

/// Tests each measure of the shapes' largest bodies, by its ranks. `shapes` are those of the grouping's rows.
[[nodiscard]] MeasureComparison compare_measures(Shapes shapes, const Grouping& grouping, const CompareOptions& options,
                                                 const Execution& execution);

}  // namespace shrom
#pragma GCC visibility pop
