// Step 4. In the latent, one smooth curve says how near two codes are: Equation 6.

#include <shrom/knn/fuzzy_graph.hpp>

#include "figure.hpp"

using namespace shrom;
using namespace shrom::tutorial;

static Figure step() {
  Figure figure(3, 240);
  for (const double min_dist : {0.01, 0.1, 0.5}) {
    const knn::Affinity fitted = knn::fit_affinity(min_dist, 1.0);

    // What is wanted has a corner, and so no gradient there. The curve that is fitted to it is smooth.
    Outline wanted;
    Outline smooth;
    double worst = 0.0;
    for (int i = 0; i <= 150; ++i) {
      const double d = i / 50.0;
      wanted.emplace_back(d, std::min(1.0, std::exp(min_dist - d)));
      smooth.emplace_back(d, 1 / (1 + fitted.a * std::pow(d, 2 * fitted.b)));
      worst = std::max(worst, std::abs(smooth.back().y() - wanted.back().y()));
    }
    claim(worst < 0.1,
          text("min-dist ", min_dist, ": a = ", fitted.a, ", b = ", fitted.b, "; off by ", worst, " at most."));

    figure.plot(text("min-dist ", min_dist), {{0, 0}, {3, 1}}, "latent distance");
    figure.line(wanted, grey);
    figure.line(smooth, blue);
    figure.label({1.6, 0.9}, "wanted", grey);
    figure.label({1.6, 0.78}, "Equation 6", blue);
  }
  return figure;
}

int main(int argc, char** argv) { return run_step(argc, argv, step); }
