// Step 1. An outline becomes a point on a sphere, and comes back: Equations 2 and 8.

#include <shrom/geometry/pose.hpp>
#include <shrom/geometry/srvf.hpp>

#include "drops.hpp"
#include "figure.hpp"

using namespace shrom;
using namespace shrom::tutorial;

static Figure step() {
  constexpr Index count = 160;
  Outline outline;
  geometry::resample(film({15.0})[0].body(0), count, outline);

  std::vector<double> q(2 * count);
  const double length = geometry::to_srvf<double>(outline, q);
  const double norm = as_row(std::span(q)).norm();
  claim(std::abs(norm - 1) < 1e-12, text("The SRVF is ", q.size(), " numbers, of norm ", norm, "."));

  // The SRVF has forgotten where the outline was, and how long. Given those, nothing is lost.
  Outline back;
  geometry::srvf_steps<double>(q, back);
  geometry::integrate_closed(back);
  geometry::transform(back, Point::Zero(), length, 0.0, outline[0]);
  double error = 0.0;
  for (Index i = 0; i < count; ++i) error = std::max(error, (back[i] - outline[i]).norm() / length);
  claim(error < 1e-12, text("The outline comes back to within ", error, " of its length."));

  Figure figure(3, 220);
  figure.panel("an outline, at equal steps", geometry::bounds(outline));
  for (Index i = 0; i < count; ++i) figure.dot(outline[i], shade(i / (count - 1.0)));
  figure.plot("its SRVF", {{0, -0.1}, {count, 0.1}}, "point");
  for (const int axis : {0, 1}) {
    Outline curve;
    for (Index i = 0; i < count; ++i) curve.emplace_back(i, q[2 * i + axis]);
    figure.line(curve, axis == 0 ? blue : orange);
    figure.label({5 + 15 * axis, 0.09}, axis == 0 ? "x" : "y", axis == 0 ? blue : orange);
  }
  figure.panel("the outline from the SRVF", geometry::bounds(back));
  figure.shape(geometry::Shape(back), blue);
  return figure;
}

int main(int argc, char** argv) { return run_step(argc, argv, step); }
