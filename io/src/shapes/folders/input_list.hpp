#pragma once

#include "shapes/formats.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// The files among the paths, and those in the folders among them and below, in natural order. Hidden files, overlays
/// and the options' side files and output are not taken from folders. Throws InputError if a path does not exist.
[[nodiscard]] std::vector<Reading> list_inputs(std::span<const std::filesystem::path> paths,
                                               const ReadOptions& options);

}  // namespace shrom::io
#pragma GCC visibility pop
