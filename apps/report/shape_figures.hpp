#pragma once

// Figures of films and of pairs of shapes, each as the text of an SVG file.

#include <shrom/geometry/shapes.hpp>

#include "drawing.hpp"

namespace shrom::report {

/// One sequence, in order of time.
struct Film {
  std::string name;
  geometry::Shapes frames;     ///< With times, and never empty.
  std::vector<bool> observed;  ///< For each frame: whether it was given, rather than interpolated.
};

/// The first sequence of `frames`. A frame is observed if `observed` has one at its time, in a sequence of that name.
/// Frames without times are at 0, 1, 2, ... Throws InputError if there are no frames, or a time is missing.
[[nodiscard]] Film first_film(std::string name, const geometry::Shapes& frames, const geometry::Shapes& observed);

struct StripOptions {
  Index frames = 8;
  std::optional<double> from;  ///< The span of time to show, if not the first film's.
  std::optional<double> to;
  bool truth = false;  ///< Whether the first film is the truth, and lies behind each of the others.
};

/// Films side by side and to one scale, at evenly spaced times.
/// Throws InputError if a film has no frame near one of the times.
[[nodiscard]] std::string strip_figure(std::span<const Film> films, const StripOptions& options = {});

/// Plays the film in a loop, at the pace of its times. A viewer that cannot animate shows the first frame.
[[nodiscard]] std::string animation_figure(const Film& film);

/// One shape over another, in the middle of `room`. Either may be empty.
void draw_overlay(Drawing& drawing, const Box& room, geometry::ShapeView truth, geometry::ShapeView other, bool y_down);

/// Each shape of `other` over the same one of `truth`, with their IoU. Shows at most `most`, evenly chosen.
[[nodiscard]] std::string overlay_figure(const geometry::Shapes& truth, const geometry::Shapes& other,
                                         const std::array<std::string, 2>& names, Index most);

/// The shapes, each moved so that its centroid is that of the same one of `onto`.
[[nodiscard]] geometry::Shapes centred_on(geometry::Shapes shapes, const geometry::Shapes& onto);

/// `count` positions below `size` at even steps, with the first and the last; all if there are no more.
[[nodiscard]] std::vector<Index> evenly_chosen(Index size, Index count);

}  // namespace shrom::report
