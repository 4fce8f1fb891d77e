#include <shrom/core/memory.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace shrom::core {
namespace {

/// Gives the advice for the whole pages that lie within the memory.
void advise(void* memory, std::size_t bytes, std::size_t page, int advice) {
  if (std::align(page, page, memory, bytes) != nullptr) madvise(memory, bytes / page * page, advice);
}

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 1 << 21;  // 2 MiB, as on x86-64.
  advise(memory, bytes, huge_page, MADV_HUGEPAGE);
#endif
}

void release_pages(void* memory, std::size_t bytes) { advise(memory, bytes, sysconf(_SC_PAGESIZE), MADV_DONTNEED); }

MatrixF large_matrix(Index rows, Index cols) {
  MatrixF matrix(rows, cols);
  prefer_huge_pages(matrix.data(), sizeof(float) * matrix.size());
  return matrix;
}

}  // namespace shrom::core
