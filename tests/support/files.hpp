#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

/// A folder that is removed with its owner.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "shrom-test-XXXXXX").string();
    path_ = mkdtemp(pattern.data());
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  /// Writes a file into the folder, and returns its path.
  std::filesystem::path write(const std::string& name, const std::string& content) const {
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

inline std::string content_of(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

/// Ends the program so that CTest shows it as skipped. The cases that call this have the hidden tag [.real], and so
/// run by themselves.
inline void skip_unless(bool possible, const char* need) {
  constexpr int skipped = 77;
  if (possible) return;
  std::printf("Skipped: these cases need %s.\n", need);
  std::exit(skipped);
}

/// A path in the folder of real data that SHROM_DATA names.
inline std::filesystem::path real_data(const std::string& name) {
  const char* const folder = std::getenv("SHROM_DATA");
  skip_unless(folder != nullptr && *folder != '\0', "a folder of real data in SHROM_DATA");
  return std::filesystem::path(folder != nullptr ? folder : "") / name;
}
