#include <shrom/core/parallel.hpp>

#include "support/catch.hpp"
#include "support/cores.hpp"
#include "support/files.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <mutex>
#include <set>
#include <thread>
#include <vector>

using namespace shrom;
using namespace shrom::core;

TEST_CASE("every task runs once, also in a crew and when nested", "[core]") {
  const int threads = GENERATE(1, 3, 16);
  const PretendedCores cores(threads);
  std::vector<int> runs(70);
  with_crew(threads, [&] {
    for (int round = 0; round < 500; ++round) {
      parallel_for(10, threads, [&](Index i) { parallel_for(7, threads, [&](Index j) { ++runs[7 * i + j]; }); });
    }
  });
  CHECK(runs == std::vector<int>(70, 500));
}

TEST_CASE("the first task's exception is the one rethrown", "[core]") {
  const int threads = GENERATE(1, 3, 16);
  const PretendedCores cores(threads);
  CHECK_THROWS_WITH(parallel_for(1000, threads, [](Index i) { require(i < 123, "task ", i); }), "task 123");
}

TEST_CASE("a progress callback can cancel", "[core]") {
  const Execution execution{.progress = [](const Progress& progress) { return progress.done == 0; }};
  CHECK_THROWS_AS(parallel_blocks(1000, 1, execution, "work", [](Index, Index) {}), Cancelled);
}

#ifdef SHROM_WITH_OPENMP
TEST_CASE("sixteen threads are sixteen, where there are the cores", "[core]") {
  const PretendedCores cores(16);
  std::mutex mutex;
  std::set<std::thread::id> workers;
  const auto count_in = [&] {
    const std::lock_guard lock(mutex);
    workers.insert(std::this_thread::get_id());
    return workers.size();
  };
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  parallel_for(16, 16, [&](Index) {
    while (count_in() < 16 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  });
  CHECK(workers.size() == 16);
}
#endif

TEST_CASE("a child that is forked after threads have run finishes its loops", "[core]") {
  const PretendedCores cores(4);
  const auto runs_all = [] {
    std::vector<int> runs(100);
    parallel_for(100, 4, [&](Index i) { ++runs[i]; });
    return runs == std::vector<int>(100, 1);
  };
  REQUIRE(runs_all());
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);  // A hang then ends as a failure.
    _exit(runs_all() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

TEST_CASE("the tightest CPU quota of any control group above counts, in both versions", "[core]") {
  const ScratchFolder root;
  const auto write = [&](const std::string& name, const std::string& content) {
    std::filesystem::create_directories((root / name).parent_path());
    root.write(name, content);
  };
  CHECK_FALSE(cpu_quota(root.path()));
  write("proc/self/cgroup", "0::/jobs/mine\n");
  write("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
  CHECK_FALSE(cpu_quota(root.path()));
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  CHECK(cpu_quota(root.path()) == 3);

  write("proc/self/cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  CHECK_FALSE(cpu_quota(root.path()));
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  CHECK(cpu_quota(root.path()) == 1);
}
