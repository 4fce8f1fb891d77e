#pragma once

#include <shrom/io/columns.hpp>

#include "analysis/measurement/body_measures.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// Without `are_films`, each of `films` is a single shape, whose bodies belong to no track.
[[nodiscard]] io::Columns bodies_table(const geometry::Shapes& shapes, std::span<const MeasuredFilm> films,
                                       bool are_films);
[[nodiscard]] io::Columns events_table(const geometry::Shapes& shapes, std::span<const MeasuredFilm> films);
[[nodiscard]] io::Columns summary_table(const geometry::Shapes& shapes, std::span<const MeasuredFilm> films);

}  // namespace shrom
#pragma GCC visibility pop
