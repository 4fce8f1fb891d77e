#pragma once

#include "shapes/formats.hpp"
#include "tables/rows.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// What each column of a table of points is for.
struct PointColumns {
  /// Looks at the first rows. Throws NoShapes if the table is of another kind.
  PointColumns(RowReader rows, const ReadOptions& options);

  std::vector<std::string> names;
  Index x = 0;
  Index y = 1;
  std::optional<Index> z;  ///< Must not vary.
  std::optional<Index> body;
  std::optional<Index> order;  ///< Numbers the points of an outline.
  std::vector<Index> keys;     ///< Together they tell shapes apart. Without any, empty rows do.
  std::vector<Index> values;   ///< The keys, and all other columns that may describe a shape.
};

}  // namespace shrom::io
#pragma GCC visibility pop
