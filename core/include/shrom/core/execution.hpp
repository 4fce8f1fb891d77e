#pragma once

#include <shrom/core/error.hpp>
#include <shrom/core/index.hpp>

#include <functional>
#include <string_view>

namespace shrom {

/// How far a long call has come.
struct Progress {
  std::string_view stage;
  Index done = 0;
  Index total = 0;
};

/// How a long call runs. Nothing here changes its result.
struct Execution {
  int threads = 0;  ///< 0 means as many as OpenMP offers.
  /// Called now and then on the calling thread. Returning false cancels the call, which throws Cancelled.
  std::function<bool(const Progress&)> progress;

  void report(std::string_view stage, Index done, Index total) const {
    if (progress && !progress({stage, done, total})) throw Cancelled(text("cancelled while at: ", stage));
  }
};

}  // namespace shrom
