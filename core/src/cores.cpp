#include <shrom/core/cores.hpp>

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>
#include <string>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace shrom::core {
namespace {

std::atomic<int> pretended_cores = 0;
std::atomic<bool> is_forked = false;

// Forks are watched from the moment that the library is loaded, since the host may have started OpenMP's threads.
[[maybe_unused]] const int watches_forks = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });

/// The cores that one group may use: its quota of CPU time over the period. Version 2 of control groups has both in one
/// file, with "max" for no limit; version 1 has two files, and -1.
double cores_of_group(const std::filesystem::path& group) {
  double quota = 0.0;
  double period = 0.0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0.0 && period > 0.0 ? quota / period : HUGE_VAL;
}

/// The least limit of a group and of those above it. A container sees its own group as `top`.
double cores_of_group_and_parents(const std::filesystem::path& top, std::filesystem::path group) {
  double cores = cores_of_group(top / group);
  while (!group.empty()) {
    group = group.parent_path();
    cores = std::min(cores, cores_of_group(top / group));
  }
  return cores;
}

int cores_of_machine() {
#ifdef _OPENMP
  return omp_get_num_procs();
#else
  return 1;
#endif
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& root) {
  double cores = HUGE_VAL;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {  // Each is NUMBER:CONTROLLERS:PATH.
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::filesystem::path top = root / "sys/fs/cgroup" / line.substr(first + 1, second - first - 1);
    const std::filesystem::path group = std::filesystem::path(line.substr(second + 1)).relative_path();
    cores = std::min(cores, cores_of_group_and_parents(top, group));
  }
  return cores < HUGE_VAL ? std::optional(static_cast<int>(std::ceil(cores))) : std::nullopt;
}

int usable_cores() {
  if (is_forked) return 1;
  static const int cores = std::min(cores_of_machine(), cpu_quota().value_or(cores_of_machine()));
  return pretended_cores > 0 ? pretended_cores.load() : cores;
}

void pretend_cores(int cores) { pretended_cores = cores; }

}  // namespace shrom::core
