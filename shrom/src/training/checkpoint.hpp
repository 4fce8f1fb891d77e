#pragma once

#include <shrom/trainer.hpp>

#include <filesystem>
#include <map>

#pragma GCC visibility push(hidden)
namespace shrom {

/// The states of all trainings of one fit, kept in a file while the fit runs.
class Checkpoint {
 public:
  /// Keeps nothing.
  Checkpoint() = default;
  /// Takes up the file at `path`, if it was written for the same `fingerprint` of data and options. The file of
  /// any other fit is replaced once there is something to keep.
  Checkpoint(std::filesystem::path path, std::string fingerprint);

  [[nodiscard]] bool resumed() const { return resumed_; }

  /// Runs the training, or what is left of it, and returns its last state.
  const TrainState& run(const Training& training, const Execution& execution);
  /// Removes the file, unless it is another fit's.
  void discard();

 private:
  void write();

  std::filesystem::path path_;
  std::string fingerprint_;
  std::map<std::string, TrainState> states_;
  bool resumed_ = false;
  bool written_ = false;
};

}  // namespace shrom
#pragma GCC visibility pop
