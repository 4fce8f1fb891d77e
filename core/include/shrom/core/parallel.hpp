#pragma once

#include <shrom/core/execution.hpp>
#include <shrom/core/index.hpp>

#include <algorithm>

namespace shrom::core {

/// A borrowed callable of one index. Unlike std::function, it never allocates.
class Task {
 public:
  template <class F>
  Task(const F& function)
      : function_(&function), call_([](const void* f, Index i) { (*static_cast<const F*>(f))(i); }) {}

  void operator()(Index i) const { call_(function_, i); }

 private:
  const void* function_;
  void (*call_)(const void*, Index);
};

/// Runs task(i) for every i in [0, count), on `threads` threads (0: all). Inside another parallel region it runs
/// serially. If tasks throw, the exception of the lowest i is rethrown afterwards.
void parallel_for(Index count, int threads, Task task);

/// Runs `work` on the calling thread while the others stand by for its parallel_for calls. Those then cost well
/// under a microsecond, and never wait for a thread that the system has put aside unless it holds a task.
void with_crew(int threads, const std::function<void()>& work);

/// Runs task(begin, end) over [0, count) in blocks whose bounds do not depend on the number of threads.
template <class F>
void parallel_blocks(Index count, Index block, int threads, const F& task) {
  parallel_for((count + block - 1) / block, threads,
               [&](Index i) { task(i * block, std::min(count, (i + 1) * block)); });
}

/// The same for long work: reports progress under the name `stage`, and can be cancelled.
template <class F>
void parallel_blocks(Index count, Index block, const Execution& execution, std::string_view stage, const F& task) {
  const Index round = block * std::max<Index>(128, count / block / 64);
  for (Index first = 0; first < count; first += round) {
    execution.report(stage, first, count);
    parallel_blocks(std::min(round, count - first), block, execution.threads,
                    [&](Index begin, Index end) { task(first + begin, first + end); });
  }
  execution.report(stage, count, count);
}

}  // namespace shrom::core
