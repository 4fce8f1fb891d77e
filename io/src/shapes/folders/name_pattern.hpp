#pragma once

#include <filesystem>
#include <string>
#include <vector>

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// Takes values out of a path's last parts. In "run-{V1}_*/t{time}", {NAME} stands for a value and * for anything;
/// neither spans a slash. The file's extension may be left out. Of several ways to match, it takes the one with the
/// most numbers, and then the one with the shortest values. Throws InputError.
class NamePattern {
 public:
  explicit NamePattern(std::string_view pattern);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// One value for each name.
  [[nodiscard]] std::vector<std::string> match(const std::filesystem::path& path) const;

 private:
  [[nodiscard]] bool match_text(std::string_view subject, std::vector<std::string>& values) const;

  std::string pattern_;
  std::string steps_;  // The pattern with "{" for each value.
  std::vector<std::string> names_;
};

}  // namespace shrom::io
#pragma GCC visibility pop
