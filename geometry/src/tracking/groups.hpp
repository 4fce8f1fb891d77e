#pragma once

#include "tracking/links.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// The groups of the interval after a frame: its links, and whatever splits from them or merges into them.
[[nodiscard]] std::vector<Group> find_groups(const Shapes& shapes, const Tracks& film, const Links& links, Index frame);

}  // namespace shrom::geometry
#pragma GCC visibility pop
