#pragma once

#include <filesystem>
#include <optional>

namespace shrom::core {

/// How many threads can run at once: the machine's cores, but no more than a container's CPU quota pays for. It is 1 in
/// a process that was forked, since OpenMP's threads do not survive that and it would wait for them for ever.
[[nodiscard]] int usable_cores();

/// Sets that number, so that tests can run more threads than their machine has cores. 0 undoes it.
void pretend_cores(int cores);

/// The cores that the Linux control groups of this process allow, rounded up, if they set a limit. `root` is the top of
/// the file system.
[[nodiscard]] std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace shrom::core
