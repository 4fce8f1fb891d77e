#pragma once

#include <shrom/core/random.hpp>

#include "support/samples.hpp"

/// Films of a disc of radius 1 + size / 2 that flies at the speed `Speed`, from 1 to 2. If size + Speed > 2 it has a
/// satellite in the second half. The category `ink` is thin or thick, and thick ink flies half as fast.
inline shrom::geometry::Shapes shedding_runs(int runs, int seed = 0) {
  constexpr int frames = 6;
  shrom::core::Random random(seed, "shedding runs");
  shrom::geometry::Shapes shapes;
  shapes.parameter_names = {"size", "Speed"};
  shapes.parameters.resize(runs * frames, 2);
  shapes.notes.push_back({"ink"});
  for (int run = 0; run < runs; ++run) {
    const double size = random.uniform();
    const double speed = random.uniform(1, 2);
    const bool is_thick = run % 2 == 0;
    for (int frame = 0; frame < frames; ++frame) {
      const double time = 0.1 * frame;
      const double radius = 1 + size / 2;
      shrom::geometry::Shape shape(ellipse(radius, radius, {(is_thick ? 0.5 : 1.0) * speed * time, 0}, 64));
      if (size + speed > 2 && frame >= frames / 2) shape.add_body(ellipse(0.2, 0.2, {-3, 0}, 24));
      shapes.parameters.row(shapes.size()) << size, speed;
      shapes.add(shape);
      shapes.time.push_back(time);
      shapes.sequence.push_back(std::to_string(run));
      shapes.notes[0].values.emplace_back(is_thick ? "thick" : "thin");
    }
  }
  return shapes;
}
