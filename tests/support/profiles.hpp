#pragma once

// Open interfaces, as a solver writes them.

#include <shrom/core/error.hpp>

#include "support/samples.hpp"

/// The points of an arc between two angles, in degrees.
inline shrom::geometry::Outline arc_of(const shrom::geometry::Point& centre, double radius, double from, double to,
                                       int steps = 120) {
  shrom::geometry::Outline points;
  for (int k = 0; k <= steps; ++k) {
    const double angle = (from + (to - from) * k / steps) * std::numbers::pi / 180;
    points.emplace_back(centre + radius * shrom::geometry::Point(std::cos(angle), std::sin(angle)));
  }
  return points;
}

/// The two ends of each step of the curves, in a scrambled order and direction.
inline shrom::geometry::Outline facets_of(const std::vector<shrom::geometry::Outline>& curves) {
  shrom::geometry::Outline ends;
  for (const shrom::geometry::Outline& curve : curves) {
    const std::size_t steps = curve.size() - 1;
    for (std::size_t k = 0; k < steps; ++k) {
      const std::size_t i = k * 7919 % steps;
      ends.insert(ends.end(), {curve[i + k % 2], curve[i + 1 - k % 2]});
    }
  }
  return ends;
}

/// The same as a file, to six digits.
inline std::string facet_text(const std::vector<shrom::geometry::Outline>& curves) {
  std::string content;
  for (int k = 0; const shrom::geometry::Point& end : facets_of(curves))
    content += shrom::text(end.x(), " ", end.y(), k++ % 2 == 0 ? "\n" : "\n\n");
  return content;
}

inline shrom::geometry::Domain domain_of(const std::string& settings) {
  shrom::geometry::Domain domain;
  shrom::set_options(options_of(domain), settings);
  return domain;
}

/// Runs of a wavy profile from y = 0 to x = 0, which is still to be completed. Its parameter is its first length.
inline shrom::geometry::Shapes half_jets(int runs, int frames) {
  shrom::geometry::Shapes shapes;
  shapes.parameter_names = {"reach"};
  shapes.parameters.resize(shrom::Index{runs} * frames, 1);
  for (int run = 0; run < runs; ++run) {
    for (int frame = 0; frame < frames; ++frame) {
      const double reach = 1 + 0.1 * run;
      shrom::geometry::Outline profile = arc_of({0, 0}, 1, 0, 90, 40);
      for (shrom::geometry::Point& point : profile) {
        point.y() *= 1 + 0.3 * std::sin(0.4 * frame) * std::cos(5 * point.x());
        point.x() *= reach + 0.05 * frame;
      }
      shapes.parameters(shapes.size(), 0) = reach;
      shapes.add(shrom::geometry::Shape(profile));
      shapes.time.push_back(frame);
      shapes.sequence.push_back(std::to_string(run));
    }
  }
  return shapes;
}
