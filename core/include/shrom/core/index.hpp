#pragma once

#include <cstddef>

namespace shrom {

/// Sizes and positions. Signed, and the same type as Eigen's.
using Index = std::ptrdiff_t;

}  // namespace shrom
