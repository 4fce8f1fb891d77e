#pragma once

#include <shrom/core/matrix.hpp>

#include <vector>

namespace shrom::knn {

/// The rows of a matrix with copies set aside, so that a row repeated m times does not cost m^2 comparisons.
struct DistinctRows {
  std::vector<Index> firsts;     ///< The first occurrence of each distinct row, ascending.
  std::vector<Index> next_copy;  ///< For every row, the next one equal to it, or -1.
};

[[nodiscard]] DistinctRows distinct_rows(const MatrixViewF& data, int threads = 0);

}  // namespace shrom::knn
