#pragma once

#include "shapes/formats.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// Gives a file's shapes the coordinates and the domain that the options ask for.
void place_shapes(Shapes& shapes, const Reading& file);

/// The options' domain in the file's own coordinates.
[[nodiscard]] geometry::Domain domain_in_file(const ReadOptions& options);

}  // namespace shrom::io
#pragma GCC visibility pop
