#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace shrom::io {

/// Keeps a job's outputs from replacing its inputs, or one another. Files are compared by what they are, whatever name
/// or link leads to them. Any thread may call it.
class FileGuard {
 public:
  /// The job's name, such as a command's, tells its own earlier outputs from those of other jobs.
  explicit FileGuard(std::string job) : job_(std::move(job)) {}

  /// These two throw InputError if that would replace an input or another output.
  void will_read(const std::filesystem::path& path);
  void will_write(const std::filesystem::path& path);

  [[nodiscard]] bool is_output(const std::filesystem::path& path) const;
  /// Whether the file is just as this job left it, when it last wrote into a folder that it read.
  [[nodiscard]] bool is_earlier_output(const std::filesystem::path& path) const;

  /// Once the outputs are written: leaves a hidden note beside each that lies in a folder that was read, by which the
  /// same job will know it again.
  void finish() const;

 private:
  std::string job_;
  mutable std::mutex mutex_;
  std::map<std::string, std::filesystem::path> inputs_;  // By identity.
  std::map<std::string, std::filesystem::path> outputs_;
};

}  // namespace shrom::io
