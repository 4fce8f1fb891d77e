#pragma once

// The numbers that engineers report, with no model. docs/measuring.md defines each column.

#include <shrom/core/execution.hpp>
#include <shrom/geometry/shapes.hpp>
#include <shrom/io/columns.hpp>

namespace shrom {

struct Measurement {
  io::Columns bodies;   ///< A row for each body in each frame.
  io::Columns events;   ///< A row for each split, merge, attachment and so on, in order of time within each sequence.
  io::Columns summary;  ///< A row for each sequence, with its parameters. Shapes that make no film have none.
  std::string length_unit;  ///< As the shapes name it, or "px" for pixels; or empty.
  std::string time_unit;

  /// The unit of a column, such as "mm/s". Empty if it has none, or that is not known.
  [[nodiscard]] std::string unit_of(std::string_view column) const;
};

/// Tracks the bodies of each sequence, and measures them. Volumes need an axis: that of the shapes, or one that a
/// camera's drop is found to have. Throws InputError if there are no shapes, or one is past the limits.
[[nodiscard]] Measurement measure(const geometry::Shapes& shapes, const Execution& execution = {});

}  // namespace shrom
