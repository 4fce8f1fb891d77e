#pragma once

#include <shrom/groups.hpp>

#include <string>

namespace shrom::report {

/// Each group's mean outline over a sample of its members, as SVG. A few groups' means are also drawn over each other.
[[nodiscard]] std::string means_figure(const GroupComparison& comparison);

}  // namespace shrom::report
