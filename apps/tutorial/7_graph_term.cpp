// Step 7. The graph term keeps neighbours together in the latent: Equations 5 and 7.

#include <shrom/eval/embedding.hpp>
#include <shrom/fit.hpp>

#include "drops.hpp"
#include "figure.hpp"

using namespace shrom;
using namespace shrom::tutorial;

static Figure step() {
  const Shapes shapes = drops();
  Figure figure(2, 380);
  std::vector<double> overlaps;
  for (const double lambda : {0.0, 0.3}) {
    FitOptions options = parse_options("widths=48,32 steps=600 rate=0.01 neighbours=15 map-effort=0 bridge-effort=0");
    options.lambda = lambda;
    options.keep_best = false;
    const Model model = fit(shapes, options);
    const MatrixF z = model.encode(shapes).z;

    // Of each shape's 15 nearest by their features, the share that is also among its 15 nearest by their codes.
    overlaps.push_back(eval::knn_overlap(model.representation.to_features(shapes).values, z, 15));
    const Outline places = as_points(z);
    figure.panel(text("lambda ", lambda, ": ", std::lround(100 * overlaps.back()), "% of neighbours kept"),
                 geometry::bounds(places));
    for (Index i = 0; i < shapes.size(); ++i) figure.dot(places[i], shade(shapes.time[i] / 150));
  }
  claim(overlaps[1] > overlaps[0],
        text("Neighbours kept: ", overlaps[0], " without the graph term, ", overlaps[1], " with it."));
  return figure;
}

int main(int argc, char** argv) { return run_step(argc, argv, step); }
