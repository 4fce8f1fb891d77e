#pragma once

#include <shrom/campaign.hpp>
#include <shrom/io/archive.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// The arrays of a parameter space, and of its runs' settings, whose names begin with `prefix`.
void add_settings(io::ArchiveWriter& archive, const std::string& prefix, const ParameterSpace& space,
                  const MatrixView& settings);
/// Throws InputError if they do not fit each other.
[[nodiscard]] std::pair<ParameterSpace, Matrix> read_settings(const io::Archive& archive, const std::string& prefix);

}  // namespace shrom
#pragma GCC visibility pop
