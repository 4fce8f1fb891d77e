#include "analysis/measurement/body_measures.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/geometry/revolution.hpp>
#include <shrom/geometry/smoothing.hpp>
#include <shrom/geometry/symmetry.hpp>

#include <numbers>

namespace shrom {
namespace {

using geometry::Point;
using geometry::Shape;
using std::numbers::pi;

/// One body: its outline and then its holes, with the inside to the left of each edge.
struct BodyOutlines {
  const Shape& traced;
  const Shape& smooth;  ///< Without the jags of pixels, which would add to every length.
  bool is_ring;         ///< Whether it is one section of a ring.
};

/// A section of a ring, of liquid or of gas, turns about the shapes' axis. Each side of any other contour makes half a
/// turn about the parallel line through that contour's centroid, as it does in an STL file.
void add_solid(const Setting& setting, geometry::ShapeView frame, const BodyOutlines& body, BodyMeasures& measures) {
  const std::optional<geometry::Axis>& axis = setting.shapes.axis;
  const double half_turns = body.is_ring ? 2 : 1;
  Point moment = Point::Zero();
  measures.volume = 0.0;
  measures.surface = 0.0;
  for (Index c = 0; c < body.traced.bodies(); ++c) {
    const geometry::OutlineView contour = body.traced.body(c);
    const bool is_ring = body.is_ring || (c > 0 && axis && is_section_of_ring(frame, contour, *axis));
    const geometry::ShapeView alone{body.traced.points.data(), std::span(body.traced.offsets).subspan(c, 2)};
    const geometry::Axis line = is_ring ? *axis : geometry::Axis{centroid(alone), *setting.axis};
    const geometry::Sweep solid = geometry::sweep(contour, line);
    const bool is_exact = &body.smooth == &body.traced;
    measures.volume += half_turns * solid.volume;
    measures.surface += half_turns * (is_exact ? solid : geometry::sweep(body.smooth.body(c), line)).surface;
    moment += half_turns * (solid.volume * line.origin + solid.moment * line.direction);
  }
  measures.centre = moment / measures.volume;
  measures.diameter = std::cbrt(6 * measures.volume / pi);
}

void add_proportions(const Setting& setting, const BodyOutlines& body, BodyMeasures& measures) {
  constexpr double exact_noise = 0.01;  // Of the width. A solver's facets ripple by less.
  const geometry::OutlineView outline = body.smooth.body(0);
  const geometry::Outline hull = geometry::convex_hull(outline);
  const double smooth_area = geometry::area_moments(body.smooth).area;
  const double hull_area = geometry::signed_area(hull);
  measures.perimeter = perimeter(body.smooth);
  measures.circularity = 4 * pi * smooth_area / (measures.perimeter * measures.perimeter);
  measures.solidity = smooth_area / hull_area;

  const Point along = setting.axis ? *setting.axis : geometry::slimmest_direction(hull);
  measures.length = geometry::extent(hull, along);
  measures.width = geometry::extent(hull, Point(-along.y(), along.x()));
  // Two dents that face each other narrow the body by twice their depth.
  const double noise = std::max(setting.pixel, exact_noise * std::min(measures.width, measures.length));
  if (2 * geometry::deepest_dent(outline, hull) > noise) measures.neck = geometry::narrowest_neck(outline, noise);

  const std::vector<geometry::Line>& walls = setting.shapes.walls;
  measures.spread = setting.axis ? measures.width : measures.length;
  if (!setting.axis && !walls.empty()) measures.spread = geometry::extent(hull, walls[0].direction);
}

/// The first wall that the body touches, or else the apparatus.
geometry::Contact contact_of(const Setting& setting, const Shape& traced) {
  const geometry::OutlineView outline = traced.body(0);
  for (const geometry::Line& wall : setting.shapes.walls) {
    const geometry::Contact contact = contact_with(outline, facing(wall, outline), setting.pixel);
    if (!std::isnan(contact.width)) return contact;
  }
  return geometry::contact_along(outline, geometry::ShapeView(traced).contact_of(0), setting.pixel);
}

BodyMeasures measure_body(const Setting& setting, geometry::ShapeView frame, const geometry::Body& tracked,
                          const Shape& traced, geometry::Smoother& smoother) {
  constexpr double blur = 1.5;  // Pixels. It leaves a staircase 0.1% longer than the curve that it stands for.
  const std::optional<geometry::Axis>& axis = setting.shapes.axis;
  const BodyOutlines body{traced, setting.pixel > 0.0 ? smoother(traced, blur * setting.pixel) : traced,
                          axis && is_section_of_ring(frame, traced.body(0), *axis)};
  BodyMeasures measures{.centre = tracked.moments.centre, .area = tracked.moments.area};
  measures.diameter = std::sqrt(4 * measures.area / pi);
  add_proportions(setting, body, measures);
  if (tracked.attached) measures.contact = contact_of(setting, traced);
  if (setting.axis) add_solid(setting, frame, body, measures);
  if (axis && body.is_ring) {
    measures.area *= 2;
    measures.perimeter *= 2;
    measures.width = measures.spread = 2 * reach_of(traced.points, *axis).left;
  }
  return measures;
}

/// Whether the centre moved from one body to the next by flowing, rather than by gaining or losing another body.
bool flows_on(const MeasuredFilm& film, Index earlier, Index later) {
  constexpr double speck = 0.01;  // Of the amount. So little leaves the centre where it was.
  const geometry::Group& group = film.tracks.groups[film.tracks.bodies[earlier].group_after];
  if (group.before.size() <= 1 && group.after.size() <= 1) return true;
  const double amount = film.bodies[earlier].amount();
  return std::abs(film.bodies[later].amount() - amount) < speck * amount;
}

/// The slope of the parabola through a body and its two neighbours in the track, or of the line to one of them.
void add_velocities(MeasuredFilm& film) {
  const auto time_of = [&](Index body) { return film.tracks.times[film.tracks.bodies[body].frame]; };
  for (const std::vector<Index>& track : film.tracks.tracks) {
    double last_interval = 0.0;
    for (std::size_t k = 0; k + 1 < track.size(); ++k) {
      if (!flows_on(film, track[k], track[k + 1])) continue;
      BodyMeasures& earlier = film.bodies[track[k]];
      BodyMeasures& later = film.bodies[track[k + 1]];
      const double interval = time_of(track[k + 1]) - time_of(track[k]);
      later.velocity = (later.centre - earlier.centre) / interval;
      if (earlier.velocity.allFinite()) {
        earlier.velocity = (interval * earlier.velocity + last_interval * later.velocity) / (interval + last_interval);
      } else {
        earlier.velocity = later.velocity;
      }
      last_interval = interval;
    }
  }
}

}  // namespace

MeasuredFilm measure_film(const Setting& setting, const geometry::Shapes& film, std::span<const Index> frames,
                          bool is_film, int threads) {
  constexpr Index bodies_a_task = 32;  // They share the scratch memory.
  MeasuredFilm measured{is_film ? geometry::track(film, frames, threads)
                                : geometry::track(film, frames, std::array{0.0}, threads)};
  const geometry::Tracks& tracks = measured.tracks;
  measured.bodies.resize(tracks.bodies.size());
  core::parallel_blocks(std::ssize(tracks.bodies), bodies_a_task, threads, [&](Index begin, Index end) {
    geometry::Smoother smoother;
    for (Index b = begin; b < end; ++b) {
      const geometry::Body& body = tracks.bodies[b];
      const geometry::ShapeView frame = setting.shapes[tracks.shapes[body.frame]];
      measured.bodies[b] = measure_body(setting, frame, body, tracks.outlines(film, {&b, 1}), smoother);
    }
  });
  add_velocities(measured);
  return measured;
}

}  // namespace shrom
