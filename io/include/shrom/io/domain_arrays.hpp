#pragma once

// The arrays axis, mirror, wall, length_unit and time_unit, which files of shapes and of models share. Their names may
// have a prefix.

#include <shrom/geometry/domain.hpp>
#include <shrom/io/archive.hpp>

namespace shrom::io {

[[nodiscard]] geometry::Domain read_domain(const Archive& archive, const std::string& prefix = "");
void add_domain(ArchiveWriter& archive, const geometry::Domain& domain, const std::string& prefix = "");

}  // namespace shrom::io
