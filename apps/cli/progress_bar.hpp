#pragma once

#include <shrom/core/execution.hpp>

#include <chrono>
#include <string>

namespace shrom::cli {

/// Shows progress and the time remaining on standard error: in place on a terminal, and else as a line now and then.
/// Work that ends within a moment shows nothing.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void show(const Progress& progress);
  /// Makes way for other output.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  std::string stage_;
  Clock::time_point stage_began_;
  Index done_at_first_ = 0;
  Clock::time_point shown_at_ = Clock::now();
  bool visible_ = false;
};

}  // namespace shrom::cli
