#include <shrom/core/memory.hpp>

#include <sys/mman.h>

#include <memory>

namespace shrom::core {

MatrixF large_matrix(Index rows, Index cols) {
  MatrixF matrix(rows, cols);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 1 << 21;
  void* start = matrix.data();
  std::size_t bytes = sizeof(float) * matrix.size();
  if (std::align(huge_page, 16 * huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
  return matrix;
}

}  // namespace shrom::core
