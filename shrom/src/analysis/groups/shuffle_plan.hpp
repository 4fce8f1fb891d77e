#pragma once

#include "analysis/groups/grouping.hpp"

#include <span>
#include <string>
#include <vector>

#pragma GCC visibility push(hidden)
namespace shrom {

/// What a permutation test may exchange. A unit is some shapes of one group that move together, and it changes places
/// only with the units of its stratum.
///
/// A batch that lies within one group is a unit, and all such batches make one stratum. In any other batch, or without
/// batches, the same holds for sequences, and for shapes that have none. A sequence that spans groups is a stratum of
/// its own, and its frames in each group are a unit.
class ShufflePlan {
 public:
  /// For the listed ones of the grouping's shapes.
  ShufflePlan(const Grouping& grouping, std::vector<Index> members);

  [[nodiscard]] Index units() const { return std::ssize(unit_groups_); }
  [[nodiscard]] Index units_of(Index group) const;
  /// As in "12 whole sequences within each batch".
  [[nodiscard]] std::string in_words() const;

  /// The test on each unit's mean, with the r_squared of the single shapes. `values` has a row for each of the
  /// grouping's shapes.
  [[nodiscard]] eval::Permanova test(const MatrixViewF& values, const CompareOptions& options,
                                     const Execution& execution) const;

 private:
  enum class Kind : Index { batch, sequence, shape, part };

  std::vector<Index> members_;
  std::vector<Index> member_units_;
  std::vector<Index> unit_groups_;
  std::vector<Index> unit_strata_;
  std::vector<Kind> unit_kinds_;
  bool has_batches_ = false;
};

}  // namespace shrom
#pragma GCC visibility pop
