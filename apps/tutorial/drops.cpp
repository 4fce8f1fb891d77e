#include "drops.hpp"

#include "jet/campaign.hpp"

namespace shrom::tutorial {

Shapes drops() { return jet::simulate(jet::plan_campaign({.frames = 600, .frames_per_shot = 15})); }

Shapes film(std::vector<double> times) {
  const jet::Shot shot{{-95, 12, -15, 25, 12, 15, 6, 6}, std::move(times)};
  return jet::simulate({&shot, 1});
}

MatrixF srvfs_of(const Shapes& shapes, const RepresentationOptions& options) {
  return Representation{.options = options, .has_gaps = false}.to_features(shapes).values;
}

}  // namespace shrom::tutorial
