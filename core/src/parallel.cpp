#include <shrom/core/cores.hpp>
#include <shrom/core/parallel.hpp>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <limits>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace shrom::core {

#ifdef _OPENMP
namespace {

using Clock = std::chrono::steady_clock;

/// One turn of a wait that began at `since`. A short wait spins; a long one leaves the core to others.
void wait_a_moment(Clock::time_point since) {
  const Clock::duration waited = Clock::now() - since;
  if (waited > std::chrono::microseconds(300))
    std::this_thread::sleep_for(std::min<Clock::duration>(waited / 6, std::chrono::milliseconds(2)));
}

/// Threads that share out one loop after another. Each has a range of the loop of its own, which keeps its data in
/// its cache from one loop to the next; when that is done, it takes from the far end of the others' ranges.
class Crew {
 public:
  explicit Crew(int threads) : ranges_(threads) {}

  /// Called by the leader. Returns when every task is done, whoever did it.
  void run(Index count, Task task) {
    const Clock::time_point start = Clock::now();
    if (start < alone_until_) {
      for (Index i = 0; i < count; ++i) task(i);
      return;
    }
    const Index members = std::ssize(ranges_);
    task_ = &task;
    remaining_ = count;
    failed_at_ = count;
    for (Index m = 0; m < members; ++m) ranges_[m].bounds = (m * count / members) << 32 | (m + 1) * count / members;
    take_tasks(0);
    const Clock::time_point done = Clock::now();
    while (remaining_ > 0) wait_a_moment(done);
    // A wait far longer than the work means that the system put a member aside in mid-task, because the cores are
    // wanted elsewhere. The leader then does better alone for a while.
    const Clock::duration waited = Clock::now() - done;
    if (waited > std::chrono::milliseconds(1) + 4 * (done - start)) alone_until_ = done + 12 * waited;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  /// Called by the others. Returns when they are dismissed.
  void serve(int member) {
    for (Clock::time_point idle_since = Clock::now(); !dismissed_; wait_a_moment(idle_since)) {
      if (remaining_ > 0 && take_tasks(member)) idle_since = Clock::now();
    }
  }

  void dismiss() { dismissed_ = true; }

 private:
  struct alignas(64) Range {
    std::atomic<std::int64_t> bounds = 0;  // The first task in the upper half, and the end in the lower.
  };

  bool take_tasks(int member) {
    Index done = 0;
    for (std::size_t offset = 0; offset < ranges_.size(); ++offset) {
      auto& bounds = ranges_[(member + offset) % ranges_.size()].bounds;
      for (std::int64_t seen = bounds; (seen >> 32) < (seen & 0xffffffff);) {
        const bool own = offset == 0;
        if (!bounds.compare_exchange_weak(seen, own ? seen + (std::int64_t{1} << 32) : seen - 1)) continue;
        attempt(own ? seen >> 32 : (seen & 0xffffffff) - 1);
        ++done;
        seen = bounds;
      }
    }
    if (done > 0) remaining_ -= done;
    return done > 0;
  }

  void attempt(Index i) {
    if (i > failed_at_) return;
    try {
      (*task_)(i);
    } catch (...) {
      const std::lock_guard lock(failure_mutex_);
      if (i > failed_at_) return;
      failed_at_ = i;
      failure_ = std::current_exception();
    }
  }

  std::vector<Range> ranges_;
  Clock::time_point alone_until_;
  const Task* task_ = nullptr;
  std::atomic<Index> failed_at_ = 0;
  std::exception_ptr failure_;
  std::mutex failure_mutex_;
  alignas(64) std::atomic<Index> remaining_ = 0;
  std::atomic<bool> dismissed_ = false;
};

/// More threads than cores could only take turns.
int usable(int threads) { return std::min(threads > 0 ? threads : omp_get_max_threads(), usable_cores()); }

thread_local Crew* idle_crew = nullptr;  // Set while this thread leads a crew that has no loop to work on.

}  // namespace

void with_crew(int threads, const std::function<void()>& work) {
  threads = usable(threads);
  if (threads == 1 || omp_get_level() > 0) return work();
  Crew crew(threads);
  std::exception_ptr failure;  // One that left the region would end the process.
#pragma omp parallel num_threads(threads)
  if (omp_get_thread_num() == 0) {
    idle_crew = &crew;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    idle_crew = nullptr;
    crew.dismiss();
  } else {
    crew.serve(omp_get_thread_num());
  }
  if (failure) std::rethrow_exception(failure);
}
#else
void with_crew(int /*threads*/, const std::function<void()>& work) { work(); }
#endif

void parallel_for(Index count, [[maybe_unused]] int threads, Task task) {
#ifdef _OPENMP
  if (count > 1 && threads != 1 && idle_crew != nullptr) {
    struct Busy {
      Crew* crew = std::exchange(idle_crew, nullptr);
      ~Busy() { idle_crew = crew; }
    } const busy;
    return busy.crew->run(count, task);
  }
  if (count > 1 && omp_get_level() == 0) {
    const auto wanted = static_cast<int>(std::min<Index>(usable(threads), count));
    if (wanted > 1) return with_crew(wanted, [&] { parallel_for(count, wanted, task); });
  }
#endif
  for (Index i = 0; i < count; ++i) task(i);
}

}  // namespace shrom::core
