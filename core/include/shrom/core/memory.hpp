#pragma once

// For rows that are drawn at random from a matrix far larger than the caches.

#include <shrom/core/matrix.hpp>

namespace shrom::core {

/// An unset matrix, on huge pages where the system grants them: those fault less often, and are found faster.
[[nodiscard]] MatrixF large_matrix(Index rows, Index cols);

/// Calls visit(i, row) for each listed row in turn, while the next ones are on their way from memory.
template <class Visit>
void visit_rows(const MatrixViewF& matrix, std::span<const Index> rows, const Visit& visit) {
  constexpr Index ahead = 3;
  constexpr Index floats_a_line = 16;
  for (Index i = -ahead; i < std::ssize(rows); ++i) {
    for (Index j = 0; i + ahead < std::ssize(rows) && j < matrix.cols(); j += floats_a_line) {
      __builtin_prefetch(row_span(matrix, rows[i + ahead]).data() + j);
    }
    if (i >= 0) visit(i, row_span(matrix, rows[i]));
  }
}

}  // namespace shrom::core
