#pragma once

#include "shapes/formats.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// Finds the images that are the frames of one film: those of one type in one folder, with one page each. They get a
/// common tracer.
void find_films(std::span<Reading> files, const ReadOptions& options);

}  // namespace shrom::io
#pragma GCC visibility pop
