#pragma once

#include <shrom/geometry/outline.hpp>

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// The lines of lettering in some frames of a film, from all that was traced in each. It finds a caption that fades or
/// a clock that runs, which unlike the rest of the apparatus do change.
[[nodiscard]] std::vector<Box> find_captions(std::span<const Shape> frames, const Box& view);

}  // namespace shrom::geometry
#pragma GCC visibility pop
