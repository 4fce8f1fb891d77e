#pragma once

// Cells on a slide lie any way round. Each is then as good an example when it is turned or mirrored, and a few hundred
// of them teach as much as thousands.

#include <shrom/options.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// Features of the same shapes, turned and mirrored at random. There are none if the shapes have a direction, or are
/// plenty already.
[[nodiscard]] MatrixF turned_copies(const MatrixViewF& features, const Representation& representation,
                                    const FitOptions& options, int threads);

}  // namespace shrom
#pragma GCC visibility pop
