#pragma once

// Codes beyond those that Model::encode returns: new ones, and a table of them for statistics.

#include <shrom/model.hpp>

#include <cstdint>
#include <filesystem>

namespace shrom {

/// `count` new codes, as densely spread as those of the corpus shapes that the model keeps. Each is one of those, moved
/// at random within its nearest neighbours, so that gaps between families stay empty. A larger count begins with the
/// same codes. Throws InputError unless the count is from 1 to a million.
[[nodiscard]] Codes sample_codes(const Model& model, Index count, std::uint64_t seed = 0,
                                 const Execution& execution = {});

/// codes.csv with the label, sequence, time, parameters and texts of the shapes that the codes are of. One with the
/// name of a column of the codes gets input_ in front. Throws InputError unless there is a row of them for each code.
void write_codes(const std::filesystem::path& path, const Codes& codes, const geometry::Attributes& attributes,
                 int threads = 0);

}  // namespace shrom
