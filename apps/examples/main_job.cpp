// Fits a model to the shapes in a file, and draws them as they come back from their codes.

#include <shrom/shrom.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  shrom::require(argc == 3 || argc == 4, "usage: example-main-job SHAPES BACK.svg ['dim=3 seed=1']");
  const shrom::Shapes shapes = shrom::io::read_shapes(argv[1]);
  const shrom::Model model = shrom::fit(shapes, shrom::parse_options(argc == 4 ? argv[3] : ""));
  const shrom::Codes codes = model.encode(shapes);
  shrom::io::write_shapes(argv[2], model.decode(codes));
  std::cout << "median IoU of held-out shapes: " << model.summary.figures.at("iou_median") << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
