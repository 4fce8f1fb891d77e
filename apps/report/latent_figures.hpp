#pragma once

// Figures of the latent, each as the text of an SVG file.

#include "atlas.hpp"

namespace shrom::report {

/// The two coordinates that a figure shows, counted from 0. The others are at the middle of the latent box.
using Axes = std::array<Index, 2>;

/// The corpus as dots, and if asked the decoded lattice over them, pale where no data lies.
[[nodiscard]] std::string map_figure(const Atlas& atlas, const Colouring& colouring, Axes axes, bool lattice);

/// The outlines that the nodes of a lattice over the latent box decode to, each scaled to its cell.
[[nodiscard]] std::string lattice_figure(const Model& model, Axes axes, Index columns, Index rows, bool y_down);

/// A row for each coordinate, which runs through its range in `steps` outlines, all to one scale.
[[nodiscard]] std::string sweeps_figure(const Model& model, Index steps, bool y_down);

}  // namespace shrom::report
