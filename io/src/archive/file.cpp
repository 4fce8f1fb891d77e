#include <shrom/core/error.hpp>
#include <shrom/io/file.hpp>
#include <shrom/io/text.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

namespace shrom::io {
namespace {

constexpr std::size_t output_buffer_bytes = 1 << 17;

std::string system_reason() { return std::generic_category().message(errno); }

/// Where a chain of links ends, whether or not a file is there.
std::filesystem::path behind_links(std::filesystem::path path) {
  std::error_code error;
  for (int links = 0; links < 40 && is_symlink(path, error); ++links) {
    path = path.parent_path() / read_symlink(path, error);
  }
  return path;
}

/// A new name outlasts a power cut only once its folder is on the disk. Some file systems cannot promise that.
void sync_folder_of(const std::filesystem::path& file) {
  const int folder = ::open(absolute(file).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  ::fsync(folder);
  ::close(folder);
}

/// As far as this user may: only root can give a file away, and others at most to a group of theirs.
void inherit_access(int descriptor, const struct stat& old) {
  constexpr auto unchanged = static_cast<uid_t>(-1);
  const bool keeps_group =
      ::fchown(descriptor, old.st_uid, old.st_gid) == 0 || ::fchown(descriptor, unchanged, old.st_gid) == 0;
  // Another group must not gain what the old one had.
  ::fchmod(descriptor, old.st_mode & (keeps_group ? 0777 : 0707));
}

}  // namespace

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path whole = absolute(behind_links(path), error);
  const std::filesystem::path real = weakly_canonical(whole, error);
  return error ? whole : real;
}

std::string file_identity(const std::filesystem::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return real_path(path).string();
  return std::to_string(status.st_dev) + ":" + std::to_string(status.st_ino);
}

bool is_stream(const std::filesystem::path& path) {
  std::error_code error;
  return is_other(path, error) || path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd";
}

OutputFile::OutputFile(const std::filesystem::path& path) : path_(path), target_(behind_links(path)) {
  if (is_stream(path)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    check(descriptor_ >= 0);
    return;
  }
  struct stat old {};
  const bool replaces = ::stat(path.c_str(), &old) == 0;
  if (path.empty()) throw Error("cannot write a file without a name");
  if (replaces && S_ISDIR(old.st_mode)) throw Error(text("cannot write ", path.string(), ": it is a folder"));
  check(replaces ? ::access(path.c_str(), W_OK) == 0 : errno == ENOENT);

  static std::atomic<unsigned> serial = 0;
  do {
    temporary_ = target_.parent_path() / text(".shrom-", ::getpid(), "-", serial++, ".part");
    descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0 && errno == ENOENT) {
    throw Error(text("cannot write ", path.string(), ": there is no folder ", target_.parent_path().string()));
  }
  check(descriptor_ >= 0);
  if (replaces) inherit_access(descriptor_, old);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::check(bool succeeded) const {
  if (succeeded) return;
  const std::string reason = system_reason();
  throw Error(text("cannot write ", path_.string(), ": ", reason));
}

void OutputFile::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::write(descriptor_, bytes.data(), std::min<std::size_t>(bytes.size(), 1 << 30));
    check(sent >= 0 || errno == EINTR);
    if (sent > 0) bytes.remove_prefix(sent);
  }
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > output_buffer_bytes) {
    send(buffer_);
    buffer_.clear();
  }
  if (bytes.size() > output_buffer_bytes) return send(bytes);
  buffer_ += bytes;
}

void OutputFile::probe() const { check(::write(descriptor_, "", 0) == 0); }

void OutputFile::commit() {
  send(std::exchange(buffer_, {}));
  if (!temporary_.empty()) check(::fsync(descriptor_) == 0 || errno == EINVAL);
  check(::close(std::exchange(descriptor_, -1)) == 0);
  if (temporary_.empty()) return;
  check(::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
  sync_folder_of(target_);
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void make_folder(const std::filesystem::path& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) throw Error(text("cannot make the folder ", path.string(), ": ", failure.message()));
}

void check_writable(const std::filesystem::path& path, Index bytes) {
  std::error_code error;
  if (is_character_file(path, error)) return OutputFile(path).probe();
  if (is_stream(path)) return;  // Opening and closing a pipe would end it for its reader.
  OutputFile trial(path);
  const std::string piece(output_buffer_bytes + 1, 'x');  // Too large to stay in the buffer.
  for (; bytes >= std::ssize(piece); bytes -= std::ssize(piece)) trial.write(piece);
}

InputFile::InputFile(const std::filesystem::path& path) : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) refuse(path.string(), ": ", system_reason());
  struct stat status {};
  ::fstat(descriptor_, &status);
  size_ = status.st_size;
  if (!S_ISDIR(status.st_mode)) return;
  ::close(descriptor_);
  refuse(path.string(), ": it is a folder, and a file is needed");
}

InputFile::~InputFile() { ::close(descriptor_); }

ByteSource InputFile::from(Index offset) const {
  return [this, offset](std::span<char> out) mutable {
    while (!out.empty()) {
      const ssize_t got = ::pread(descriptor_, out.data(), std::min<std::size_t>(out.size(), 1 << 30), offset);
      if (got < 0 && errno == EINTR) continue;
      if (got < 0) refuse(system_reason());
      require(got > 0, "the file is truncated");
      out = out.subspan(got);
      offset += got;
    }
  };
}

std::string read_file(const std::filesystem::path& path) {
  const InputFile file(path);
  require(file.size() <= max_bytes, path.string(), ": it has ", file.size(), " bytes, and the limit is ", max_bytes);
  std::string bytes(file.size() + 1, '\0');
  for (std::size_t filled = 0;;) {
    if (filled == bytes.size()) bytes.resize(2 * filled);  // A pipe does not tell its size.
    const std::size_t room = std::min<std::size_t>(bytes.size() - filled, 1 << 30);
    const ssize_t got = ::read(file.descriptor_, bytes.data() + filled, room);
    if (got < 0 && errno != EINTR) refuse(path.string(), ": ", system_reason());
    if (got > 0) filled += got;
    if (got != 0) continue;
    bytes.resize(filled);
    return bytes;
  }
}

std::string take(const ByteSource& source, Index count) {
  std::string bytes(count, '\0');
  source(bytes);
  return bytes;
}

std::string stem_of(const std::filesystem::path& path) {
  return (extension_of(path).empty() ? path.filename() : path.stem()).string();
}

std::string extension_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension.size() > 1 && !is_digit(extension[1]) ? extension : "";
}

}  // namespace shrom::io
