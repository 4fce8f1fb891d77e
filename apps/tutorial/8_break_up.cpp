// Step 8. When a drop breaks in two, its SRVF need not jump.

#include <shrom/geometry/srvf.hpp>

#include "drops.hpp"
#include "figure.hpp"

using namespace shrom;
using namespace shrom::tutorial;

static Figure step() {
  std::vector<double> times;
  for (int i = 0; i <= 600; ++i) times.push_back(i / 4.0);
  const Shapes frames = film(times);
  Index after = 1;
  while (after < 600 && frames[after].bodies() == frames[after - 1].bodies()) ++after;
  claim(frames[after].bodies() == 2, text("The ligament pinches off at ", times[after], " microseconds."));

  Figure figure(2, 170);
  for (const Index i : {after - 1, after + 8}) {
    figure.panel(text(times[i], " microseconds"), geometry::bounds(frames[i].all_points()));
    figure.shape(frames[i], blue);
  }
  std::vector<double> jumps;
  for (const Assembly assembly : {Assembly::paper, Assembly::continuous}) {
    const bool paper = assembly == Assembly::paper;
    const MatrixF q = srvfs_of(frames, {.assembly = assembly, .seam = paper ? Seam::extreme : Seam::phase});
    Outline steps;
    for (Index i = 1; i < q.rows(); ++i)
      steps.emplace_back(times[i], geometry::geodesic(row_span(q, i - 1), row_span(q, i)));
    jumps.push_back(steps[after - 1].y());
    figure.plot(text("radians between frames: ", paper ? "the paper's rule" : "continuous assembly"),
                {{0, 0}, {150, 2}}, "microseconds");
    figure.line(steps, paper ? orange : blue);
  }
  claim(jumps[1] < jumps[0] / 5,
        text("The SRVF then moves ", jumps[0], " rad by the paper's rule, and ", jumps[1], " by the continuous one."));
  return figure;
}

int main(int argc, char** argv) { return run_step(argc, argv, step); }
