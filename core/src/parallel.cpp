#include <shrom/core/cores.hpp>
#include <shrom/core/parallel.hpp>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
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
  constexpr std::chrono::microseconds longest_spin{300};  // About a training step, so that training never sleeps.
  constexpr std::chrono::milliseconds longest_sleep{2};
  constexpr int sleep_divisor = 6;  // So waking late adds at most a sixth to any wait.
  const Clock::duration waited = Clock::now() - since;
  if (waited > longest_spin)
    std::this_thread::sleep_for(std::min<Clock::duration>(waited / sleep_divisor, longest_sleep));
}

/// The tasks from `first` up to `end`. They fit one word, so that a thread can take a task in one atomic step.
struct alignas(8) TaskRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// Threads that share out one loop after another, by work stealing. Each has a range of the loop of its own, which
/// keeps its data in its cache from one loop to the next; when that is done, it takes from the far end of the others'
/// ranges. Unlike `omp for`, a loop ends without waiting for a thread that holds no task. docs/benchmarks.md has what
/// that gains.
class Crew {
 public:
  explicit Crew(int threads) : queues_(threads) {}

  /// Called by the leader. Returns when every task is done, whoever did it.
  void run(Index count, Task task) {
    const Clock::time_point start = Clock::now();
    if (start < alone_until_) {
      for (Index i = 0; i < count; ++i) task(i);
      return;
    }
    hand_out(count, task);
    take_tasks(0);
    const Clock::time_point done = Clock::now();
    while (remaining_ > 0) wait_a_moment(done);
    back_off_if_held_up(done - start, Clock::now() - done);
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
  struct alignas(64) Queue {  // Each has a cache line to itself.
    std::atomic<TaskRange> range;
  };

  void hand_out(Index count, const Task& task) {
    const Index members = std::ssize(queues_);
    const auto boundary = [&](Index member) { return static_cast<std::uint32_t>(member * count / members); };
    task_ = &task;
    remaining_ = count;
    failed_at_ = count;
    for (Index m = 0; m < members; ++m) queues_[m].range = TaskRange{boundary(m), boundary(m + 1)};
  }

  /// A wait far longer than the work means that the system put a member aside in mid-task, because the cores are wanted
  /// elsewhere. The leader then does better alone for a while.
  void back_off_if_held_up(Clock::duration worked, Clock::duration waited) {
    constexpr std::chrono::milliseconds time_slice{1};  // A thread that was put aside is away for at least so long.
    constexpr int uneven_tasks = 4;                     // Times the leader's work. Less may be merely a long task.
    constexpr int waits_alone = 12;                     // So such waits take at most a twelfth of the time.
    if (waited > time_slice + uneven_tasks * worked) alone_until_ = Clock::now() + (waits_alone - 1) * waited;
  }

  /// The first task of a member's own queue, or the last of another's. Nothing if the queue is empty.
  static std::optional<Index> take_task(Queue& queue, bool is_own) {
    for (TaskRange seen = queue.range; seen.first < seen.end;) {
      const TaskRange rest = is_own ? TaskRange{seen.first + 1, seen.end} : TaskRange{seen.first, seen.end - 1};
      if (queue.range.compare_exchange_weak(seen, rest)) return is_own ? seen.first : rest.end;
    }
    return std::nullopt;
  }

  /// Returns whether there were any.
  bool take_tasks(int member) {
    Index done = 0;
    for (std::size_t offset = 0; offset < queues_.size(); ++offset) {
      Queue& queue = queues_[(member + offset) % queues_.size()];
      while (const std::optional<Index> task = take_task(queue, offset == 0)) {
        attempt(*task);
        ++done;
      }
    }
    if (done > 0) remaining_ -= done;
    return done > 0;
  }

  /// Keeps the exception of the lowest task that throws, and skips the tasks after it.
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

  std::vector<Queue> queues_;  // One for each member.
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
