#include <shrom/core/parallel.hpp>

#include "support/catch.hpp"

#include <vector>

using namespace shrom;
using namespace shrom::core;

TEST_CASE("every task runs once, also in a crew and when nested", "[core]") {
  const int threads = GENERATE(1, 3, 16);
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
  CHECK_THROWS_WITH(parallel_for(1000, threads, [](Index i) { require(i < 123, "task ", i); }), "task 123");
}

TEST_CASE("a progress callback can cancel", "[core]") {
  const Execution execution{.progress = [](const Progress& progress) { return progress.done == 0; }};
  CHECK_THROWS_AS(parallel_blocks(1000, 1, execution, "work", [](Index, Index) {}), Cancelled);
}
