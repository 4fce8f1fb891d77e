#pragma once

#include <shrom/core/error.hpp>
#include <shrom/core/index.hpp>

#include <functional>
#include <string_view>
#include <vector>

namespace shrom {

/// How far a long call has come.
struct Progress {
  std::string_view stage;
  Index done = 0;
  Index total = 0;
};

/// Something that the caller should know, and that does not stop the call.
struct Notice {
  std::string kind;  ///< A fixed name for programs to go by, such as "far-codes". docs/embedding.md lists them.
  /// For people. Like an error, it names an option as in: option `decimal=comma`.
  std::string message;
  Index count = 1;            ///< How often it happened.
  std::vector<Index> shapes;  ///< The positions of the shapes or rows that it concerns, if it is about some.
};

/// How a long call runs. Nothing here changes its result.
struct Execution {
  int threads = 0;  ///< 0 means as many as OpenMP offers.
  /// Called now and then on the calling thread. Returning false cancels the call, which throws Cancelled.
  std::function<bool(const Progress&)> progress;
  /// Called with each notice, on the calling thread.
  std::function<void(const Notice&)> notice;

  void tell(const Notice& news) const {
    if (notice) notice(news);
  }
  /// Tells of the listed shapes, if there are any.
  void tell_of(std::vector<Index> shapes, std::string kind, std::string message) const {
    if (!shapes.empty()) tell({std::move(kind), std::move(message), std::ssize(shapes), std::move(shapes)});
  }
  /// For a step inside a call, whose notices would mean nothing to the caller.
  [[nodiscard]] Execution without_notices() const { return {threads, progress}; }

  void report(std::string_view stage, Index done, Index total) const {
    if (progress && !progress({stage, done, total})) throw Cancelled(text("cancelled while at: ", stage));
  }
};

}  // namespace shrom
