#pragma once

#include <shrom/groups.hpp>

#include <string>
#include <vector>

#pragma GCC visibility push(hidden)
namespace shrom {

/// Where one shape belongs. Each is a number from 0.
struct Belonging {
  Index group;
  Index batch;     ///< -1 if there are no batches.
  Index sequence;  ///< -1 if the shape stands alone.
};

struct Grouping {
  std::string column;
  std::vector<std::string> names;     ///< Of the groups, in natural order.
  std::vector<Index> rows;            ///< The shapes that are compared.
  std::vector<Belonging> belongings;  ///< One for each of those.

  /// The positions in `rows` of each group's shapes.
  [[nodiscard]] std::vector<std::vector<Index>> members() const;
};

/// Throws and tells as compare does.
[[nodiscard]] Grouping group_shapes(const Shapes& shapes, const CompareOptions& options, const Execution& execution);

}  // namespace shrom
#pragma GCC visibility pop
