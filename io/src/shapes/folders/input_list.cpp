#include "shapes/folders/input_list.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace shrom::io {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_below(const fs::path& folder, const ReadOptions& options) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end && !error; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    std::error_code ignored;  // A file that cannot be looked at is listed, and reported when it is read.
    const auto is_this = [&](const fs::path& other) { return fs::equivalent(other, entry->path(), ignored); };
    if (name.starts_with('.') || name == "__MACOSX") {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored) && !entry->is_other(ignored) && !name.ends_with(overlay_suffix) &&
               std::ranges::none_of(options.tables, is_this, &SideFile::path)) {
      files.push_back(entry->path().lexically_relative(folder).string());
    } else if (entry->is_symlink(ignored) && entry->is_directory(ignored)) {
      options.execution.tell(
          {"passed-over", text("passed over ", entry->path().string(), ": links to folders are read only when named")});
    }
  }
  require(!error, folder.string(), ": ", error.message());
  require(!files.empty(), folder.string(), ": the folder has no files");
  sort_naturally(files);
  return files;
}

std::string without_extension(const fs::path& path) { return (path.parent_path() / stem_of(path)).string(); }

void drop_repeats(std::vector<Reading>& files, const ReadOptions& options) {
  std::unordered_set<std::string> seen;
  const auto repeats = std::erase_if(
      files, [&](const Reading& file) { return !seen.insert(absolute(file.path).lexically_normal().string()).second; });
  if (repeats == 0) return;
  options.execution.tell(
      {"repeated-files", text("files given more than once, and read once: ", repeats), static_cast<Index>(repeats)});
}

bool holds_shapes(Reading file) {
  try {
    return read_any_format(file).size() > 0;
  } catch (const NoShapes&) {
    return false;
  } catch (const InputError&) {
    return true;  // They are damaged, and may yet be mended.
  }
}

/// Takes the outputs out of the folders, provided that they are no inputs.
void guard_files(std::vector<Reading>& files, FileGuard& guard) {
  std::erase_if(files, [&](const Reading& file) {
    if (!file.in_folder || !guard.is_output(file.path)) return false;
    require(guard.is_earlier_output(file.path) || !holds_shapes(file), "the output would replace ", file.path.string(),
            ", which holds shapes and lies in a folder that is read; give it a name of its own, or remove that file");
    return true;
  });
  require(!files.empty(), "the folder has no files but the output");
}

/// Gives the files that share a name a longer one.
template <class Longer>
void lengthen_shared_names(std::vector<Reading>& files, const Longer& longer) {
  std::unordered_map<std::string, Index> uses;
  for (const Reading& file : files) ++uses[file.name];
  for (Reading& file : files) {
    if (uses[file.name] > 1) file.name = longer(file.path);
  }
}

}  // namespace

std::vector<Reading> list_inputs(std::span<const fs::path> paths, const ReadOptions& options) {
  require(!paths.empty(), "no file or folder was given");
  std::vector<Reading> files;
  for (const fs::path& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    require(!error, path.string(), ": ", error.message());
    if (options.guard != nullptr) options.guard->will_read(path);
    if (!is_directory(status)) {
      files.push_back({.path = path, .name = stem_of(path), .options = &options});
      continue;
    }
    for (const std::string& name : files_below(path, options)) {
      files.push_back({.path = path / name, .name = without_extension(name), .in_folder = true, .options = &options});
    }
  }
  if (options.guard != nullptr) {
    for (const SideFile& side : options.tables) options.guard->will_read(side.path);
    guard_files(files, *options.guard);
  }
  if (paths.size() > 1) drop_repeats(files, options);
  lengthen_shared_names(
      files, [](const fs::path& path) { return without_extension(path.parent_path().filename() / path.filename()); });
  lengthen_shared_names(files, [](const fs::path& path) { return path.string(); });
  return files;
}

}  // namespace shrom::io
