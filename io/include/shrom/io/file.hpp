#pragma once

#include <shrom/core/index.hpp>

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace shrom::io {

/// The most bytes in a file that is read whole, and in an array once it is unpacked.
inline constexpr Index max_bytes = Index{64} << 30;

/// Fills all of the span with the next bytes of a stream, or throws InputError.
using ByteSource = std::function<void(std::span<char>)>;

/// A file that appears whole or not at all: the bytes go to a temporary file beside the target, which commit() puts
/// in its place, with the old one's owner and permissions. A link is written through; a device or pipe is written
/// directly. Throws Error.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Without commit(), leaves the target as it was.
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();
  /// Throws if this is a device that takes no bytes.
  void probe() const;

 private:
  void send(std::string_view bytes);
  void check(bool succeeded) const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::string buffer_;
  int descriptor_ = -1;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes a folder and those above it, unless they are there. Throws Error.
void make_folder(const std::filesystem::path& path);

/// The absolute path that all links lead to, whether or not a file is there.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);

/// Equal for two paths just if they lead to one file, or would once it is made.
[[nodiscard]] std::string file_identity(const std::filesystem::path& path);

/// Whether the path names a device, a pipe or an open descriptor. None of these may be replaced.
[[nodiscard]] bool is_stream(const std::filesystem::path& path);

/// Throws Error if the file could not be written, or there is no room for so many bytes. Leaves no trace.
void check_writable(const std::filesystem::path& path, Index bytes = 0);

/// A file that is read in pieces, from any thread. Throws InputError.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] Index size() const { return size_; }
  /// The bytes from `offset` on. The source borrows this file, and its messages leave the file's name to the caller.
  [[nodiscard]] ByteSource from(Index offset) const;

 private:
  friend std::string read_file(const std::filesystem::path& path);

  int descriptor_;
  Index size_ = 0;
};

/// All of a file or pipe. Throws InputError.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// The next `count` bytes of a source.
[[nodiscard]] std::string take(const ByteSource& source, Index count);

/// The file's name without its extension.
[[nodiscard]] std::string stem_of(const std::filesystem::path& path);

/// The extension in lower case, with its dot. Digits are none: "facets-0.25" has no extension.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

}  // namespace shrom::io
