#include <shrom/core/error.hpp>
#include <shrom/io/crc32.hpp>
#include <shrom/io/file.hpp>
#include <shrom/io/file_guard.hpp>

#include <algorithm>

namespace shrom::io {
namespace {

std::filesystem::path note_beside(const std::filesystem::path& output) {
  std::filesystem::path note = real_path(output);
  return note.replace_filename("." + note.filename().string() + ".written");
}

std::string note_for(const std::string& job, const std::filesystem::path& output) {
  constexpr Index piece = 1 << 20;
  const InputFile file(output);
  const ByteSource bytes = file.from(0);
  std::uint32_t checksum = 0;
  for (Index left = file.size(); left > 0; left -= piece)
    checksum = crc32(take(bytes, std::min(left, piece)), checksum);
  return text("SHROM's ", job, " wrote ", file.size(), " bytes with the CRC-32 ", checksum,
              ", and may replace them.\n");
}

bool could_hold_shapes(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension != ".svg" && extension != ".html" && extension != ".md" && extension != ".shrom" &&
         extension != ".png";
}

}  // namespace

void FileGuard::will_read(const std::filesystem::path& path) {
  if (is_stream(path)) return;
  const std::string identity = file_identity(path);
  const std::lock_guard lock(mutex_);
  if (const auto output = outputs_.find(identity); output != outputs_.end()) {
    refuse("the output ", output->second.string(), " would replace the input ", path.string(),
           "; give it a name of its own");
  }
  inputs_.emplace(identity, path);
}

void FileGuard::will_write(const std::filesystem::path& path) {
  if (is_stream(path)) return;
  const std::string identity = file_identity(path);
  const std::lock_guard lock(mutex_);
  if (const auto input = inputs_.find(identity); input != inputs_.end()) {
    refuse("the output ", path.string(), " would replace the input ", input->second.string(),
           "; give it a name of its own");
  }
  const auto [other, is_new] = outputs_.emplace(identity, path);
  require(is_new, "the output ", path.string(), " would replace the output ", other->second.string(),
          "; give each a name of its own");
}

bool FileGuard::is_output(const std::filesystem::path& path) const {
  const std::string identity = file_identity(path);
  const std::lock_guard lock(mutex_);
  return outputs_.contains(identity);
}

bool FileGuard::is_earlier_output(const std::filesystem::path& path) const {
  std::error_code absent;
  return is_regular_file(note_beside(path), absent) && read_file(note_beside(path)) == note_for(job_, path);
}

void FileGuard::finish() const {
  const auto lies_in_an_input = [&](const std::filesystem::path& output) {
    for (std::filesystem::path folder = real_path(output); folder.has_relative_path();) {
      folder = folder.parent_path();
      if (inputs_.contains(file_identity(folder))) return true;
    }
    return false;
  };
  const std::lock_guard lock(mutex_);
  for (const auto& [identity, output] : outputs_) {
    std::error_code absent;
    if (!could_hold_shapes(output) || !is_regular_file(output, absent) || !lies_in_an_input(output)) continue;
    write_file(note_beside(output), note_for(job_, output));
  }
}

}  // namespace shrom::io
