// A solver that encodes its interface as it runs, and so keeps a few numbers a frame in place of an outline.
// The model is one of simulated drops: shrom simulate -o drops.npz && shrom fit drops.npz -o drops.shrom

#include <shrom/geometry/overlap.hpp>
#include <shrom/model.hpp>

#include "jet/printhead.hpp"
#include "jet/profile.hpp"

#include <cstdio>

int main(int argc, char** argv) try {
  shrom::require(argc == 2, "usage: example-in-solver MODEL");
  const shrom::Model model = shrom::Model::load(argv[1]);
  shrom::Workspace workspace;  // Made once, outside the loop.
  std::vector<float> code(model.dimension());

  constexpr int steps = 2000;
  constexpr int steps_a_frame = 100;
  shrom::jet::Jet jet = shrom::jet::eject({-80, 12, -15, 25, 12, 15, 6, 6}, 0.3);
  double iou_sum = 0.0;
  std::printf("step  bodies       x      z1    IoU\n");
  for (int step = 1; step <= steps; ++step) {
    jet.step();
    if (step % steps_a_frame != 0) continue;
    const shrom::Shape interface = silhouette(jet);
    const shrom::Pose pose = model.encode(interface, code, workspace);

    // Decoding is only to see what the code has kept.
    const double iou = shrom::geometry::iou(interface, model.decode(code, pose, workspace));
    std::printf("%4d  %6td  %6.2f  %6.2f  %.3f\n", step, interface.bodies(), pose.position.x(), code[0], iou);
    iou_sum += iou;
  }
  std::printf("mean IoU: %.3f\n", iou_sum * steps_a_frame / steps);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
