#include <shrom/core/kernels.hpp>

#include <atomic>
#include <vector>

namespace shrom::core {

// Each is kernels/variant.cpp, compiled with one instruction set.
extern const Kernels baseline;
extern const Kernels neon;
extern const Kernels avx2;
extern const Kernels avx512;
extern const Kernels avx512vnni;

namespace {

const std::vector<const Kernels*>& runnable_variants() {
  static const std::vector<const Kernels*> variants = [] {
#if defined(__aarch64__)
    std::vector<const Kernels*> found{&neon};
#else
    std::vector<const Kernels*> found{&baseline};
#endif
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) found.push_back(&avx2);
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) found.push_back(&avx512);
    if (found.back() == &avx512 && __builtin_cpu_supports("avx512vnni")) found.push_back(&avx512vnni);
#endif
    return found;
  }();
  return variants;
}

std::atomic<const Kernels*>& chosen_variant() {
  static std::atomic<const Kernels*> variant = runnable_variants().back();
  return variant;
}

}  // namespace

const Kernels& kernels() { return *chosen_variant().load(std::memory_order_relaxed); }

const Kernels* kernel_variant(Index i) {
  return i < std::ssize(runnable_variants()) ? runnable_variants()[i] : nullptr;
}

void use_kernels(const Kernels& variant) { chosen_variant() = &variant; }

}  // namespace shrom::core
