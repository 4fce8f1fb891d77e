#pragma once

// What several commands print.

#include <shrom/geometry/alignment.hpp>
#include <shrom/model.hpp>

#include "cli/command.hpp"
#include "report/shape_figures.hpp"

namespace shrom::cli {

/// The option --rejected FILE.
[[nodiscard]] Option rejected_option(std::string& path);

/// The option --grid COLUMNSxROWS, with at most `most` of each.
[[nodiscard]] Option grid_option(std::vector<Index>& grid, double most, std::string help);

/// What was done to shapes before their mean was taken, as in "turned to match".
[[nodiscard]] const char* alignment_in_words(geometry::Align mode);

/// Throws unless an SVG file can be written there.
void check_figure_output(const std::filesystem::path& path);

/// The first sequence of the frames, with a notice if there are others.
[[nodiscard]] report::Film film_to_draw(Call& call, const std::string& name, const Shapes& frames,
                                        const Shapes& observed);

/// Prints the tally, names the first few rejected shapes, and lists them all in `rejected_file` if that is given.
void report_screening(Call& call, const Shapes& shapes, const Screening& screening, const std::string& rejected_file);

/// Prints what a model is, and its held-out scores beside the baselines'.
void report_model(Call& call, const Model& model);

/// Prints how many shapes and bodies there are, and what is known about them.
void report_shapes(Call& call, const Shapes& shapes);

}  // namespace shrom::cli
