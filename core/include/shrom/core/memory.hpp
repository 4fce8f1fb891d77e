#pragma once

#include <shrom/core/matrix.hpp>

// For arrays far larger than the caches.

namespace shrom::core {

/// Asks for huge pages under memory that is not yet touched. They fault less often, and are found faster.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Gives the whole pages within some memory back to the system. Their content is lost.
void release_pages(void* memory, std::size_t bytes);

/// An unset matrix, on huge pages where the system grants them.
[[nodiscard]] MatrixF large_matrix(Index rows, Index cols);

/// Starts to fetch a row from memory.
inline void prefetch(std::span<const float> row) {
  constexpr std::size_t floats_a_line = 16;  // A cache line has 64 bytes.
  for (std::size_t j = 0; j < row.size(); j += floats_a_line) __builtin_prefetch(&row[j]);
}

/// Calls visit(i, row) for each listed row in turn, while the next ones are on their way from memory.
template <class Visit>
void visit_rows(const MatrixViewF& matrix, std::span<const Index> rows, const Visit& visit) {
  constexpr Index ahead = 3;  // Rows. More would hide a longer wait for memory, and crowd the cache.

  for (Index i = -ahead; i < std::ssize(rows); ++i) {
    if (i + ahead < std::ssize(rows)) prefetch(row_span(matrix, rows[i + ahead]));
    if (i >= 0) visit(i, row_span(matrix, rows[i]));
  }
}

}  // namespace shrom::core
