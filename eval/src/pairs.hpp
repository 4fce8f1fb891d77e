#pragma once

#include <shrom/core/matrix.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace shrom::eval {

/// Calls `use(i, squared)` for every row i, from several threads, with its squared distances to all rows. `use` may
/// overwrite them.
void for_all_distances(const MatrixViewF& data, int threads, const std::function<void(Index, std::span<float>)>& use);

/// The distances of all pairs of rows, or of `max_pairs` random pairs if there are more. The pairs depend on the seed
/// and the number of rows alone.
[[nodiscard]] std::vector<double> pair_distances(const MatrixViewF& data, Index max_pairs, std::uint64_t seed,
                                                 int threads);

}  // namespace shrom::eval
