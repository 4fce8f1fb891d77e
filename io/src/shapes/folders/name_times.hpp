#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// The times in the names of a solver's files, which lie in one folder. It is the one number that varies among them,
/// or else the last. Throws InputError if that looks like a rank or a counter behind the time.
[[nodiscard]] std::vector<std::optional<double>> times_in_names(std::span<const std::filesystem::path> files);

}  // namespace shrom::io
#pragma GCC visibility pop
