#pragma once

#include <shrom/fit.hpp>

#include "support/files.hpp"
#include "support/samples.hpp"

/// 32 films of a blob that changes and, half-way through, sheds a satellite. Its parameter u is one of the blob's.
inline const shrom::Shapes& splitting_drops() {
  static const shrom::Shapes drops = [] {
    constexpr int films = 32;
    constexpr int frames = 24;
    shrom::Shapes shapes;
    shapes.parameter_names = {"u"};
    shapes.parameters.resize(films * frames, 1);
    for (int film = 0; film < films; ++film) {
      for (int frame = 0; frame < frames; ++frame) {
        const double u = 2.0 * film / (films - 1) - 1;
        const double t = 2.0 * frame / (frames - 1) - 1;
        shrom::Shape shape(blob(u, t));
        if (t > 0) shape.add_body(ellipse(0.3, 0.25, {-2 - t, 0.1}, 40));
        shapes.parameters(shapes.size(), 0) = u;
        shapes.add(shape);
        shapes.time.push_back(t);
        shapes.sequence.push_back(std::to_string(film));
      }
    }
    return shapes;
  }();
  return drops;
}

/// Options for a fit of a moment that still trains every network.
inline constexpr const char* brief_fit =
    "points=48 widths=16 steps=100 rate=0.01 batch=64 neighbours=10 landmarks=100 map-effort=0.03 bridge-effort=0.03";

inline const shrom::Model& splitting_drops_model() {
  static const shrom::Model model = shrom::fit(splitting_drops(), shrom::parse_options(brief_fit));
  return model;
}

inline std::string saved_bytes(const shrom::Model& model) {
  const ScratchFolder folder;
  model.save(folder / "model.shrom");
  return content_of(folder / "model.shrom");
}
