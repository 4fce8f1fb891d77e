#pragma once

// Whether groups of shapes differ, with no model. docs/comparing.md describes the test and each column.

#include <shrom/comparison.hpp>
#include <shrom/eval/permanova.hpp>
#include <shrom/io/columns.hpp>

#include <optional>
#include <string>
#include <vector>

namespace shrom {

struct CompareOptions {
  /// The column that names each shape's group: label, sequence, time, a parameter or a column of text.
  std::string by;
  /// A column whose shapes were made together, such as a plate or a day. May be empty.
  std::string batch;
  /// Whether the frames of a sequence stay together in a shuffle. They are alike, so that they count as one.
  bool sequences = true;
  /// Cuts a column of numbers into so many classes of about equal size. With 0, each of a few values is a group, and
  /// many are cut into quarters.
  Index bins = 0;
  /// How the shapes are aligned to their mean. Without it, as Curves::needed_alignment says.
  std::optional<geometry::Align> align;
  /// More give a steadier p and allow a smaller one, and take longer.
  Index permutations = 999;
  /// Of the permutations.
  Index seed = 0;
  RepresentationOptions curves;
};

[[nodiscard]] std::vector<Option> options_of(CompareOptions& options);

struct GroupComparison {
  std::string by;         ///< The name of the column of groups.
  geometry::Align align;  ///< The one that was used.
  Index shapes = 0;       ///< That were compared.
  Index units = 0;        ///< The shapes, sequences or batches that were shuffled.
  std::string shuffled;   ///< What those are, in words.
  /// The test on the units' mean curves. Its r_squared is that of the single shapes. Its p is NaN, with a notice, if
  /// the units allow no test.
  eval::Permanova test;
  io::Columns groups;    ///< A row for each group, with its size, its spread and the median of each measure.
  io::Columns pairs;     ///< A row for each two groups, if there are at most eight.
  io::Columns measures;  ///< A row for each measure, from the one that differs most.
  Shapes means;          ///< One for each group, at its mean position and size, and with its name as id and label.
  Shapes examples;       ///< A sample of each group, aligned as in the test, and labelled with the group.

  /// The counts and the test as a table of one row.
  [[nodiscard]] io::Columns summary() const;
};

/// Shapes without a body, a group or a batch are left out, with a notice. Throws InputError if a column is absent, or
/// there are not two groups.
[[nodiscard]] GroupComparison compare(const Shapes& shapes, const CompareOptions& options,
                                      const Execution& execution = {});

}  // namespace shrom
