#pragma once

#include "shapes/formats.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// Gives the shapes the attributes in a side file: a table whose rows are matched by name, or else taken in order, or
/// a file of one value a line. Throws InputError, naming the file.
void add_side_file(Shapes& shapes, const SideFile& side, const ReadOptions& options);

}  // namespace shrom::io
#pragma GCC visibility pop
