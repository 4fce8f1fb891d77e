// A program with Eigen code and threads of its own. It runs the main job, and copies, resizes and frees whatever the
// library returns, so that any disagreement about Eigen's allocator shows under the address sanitizer.

#include <shrom/core/statistics.hpp>
#include <shrom/shrom.hpp>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <iostream>

namespace {

void check_own_eigen_code(const shrom::MatrixF& z) {
  const Eigen::MatrixXd own = z.cast<double>();  // Aligned as this program's flags say.
  const Eigen::VectorXd norms = own.rowwise().squaredNorm();
  shrom::require(std::abs(norms.sum() / z.squaredNorm() - 1) < 1e-4, "the host's Eigen code is wrong");
}

void check_own_parallel_region(const shrom::Model& model, const shrom::Shapes& shapes, const shrom::Codes& codes) {
  int agreeing = 0;
#ifdef _OPENMP
  shrom::require(omp_get_max_threads() == 3, "the library changed the number of threads");
#pragma omp parallel for reduction(+ : agreeing)
#endif
  for (int i = 0; i < 6; ++i) {
    shrom::Workspace workspace;
    shrom::RowF code(model.dimension());
    const shrom::Pose pose = model.encode(shapes[i], shrom::row_span(code, 0), workspace);
    const bool decodes = model.decode(shrom::row_span(code, 0), pose, workspace).bodies() > 0;
    agreeing += decodes && code == codes.z.row(i) && model.encode(shapes).z == codes.z ? 1 : 0;
  }
  shrom::require(agreeing == 6, "results differ inside the host's parallel region");
}

void check_errors_arrive(const shrom::Model& model, shrom::Shapes shapes) {
  shapes.points[0].x() = std::nan("");
  try {
    (void)model.encode(shapes);
  } catch (const shrom::InputError&) {
    return;
  }
  shrom::refuse("a NaN was not refused");
}

}  // namespace

int main(int argc, char** argv) try {
  shrom::require(argc == 3, "usage: host SHAPES MODEL");
#ifdef _OPENMP
  omp_set_num_threads(3);
#endif
  const shrom::Shapes shapes = shrom::io::read_shapes(argv[1]);
  shrom::fit(shapes, shrom::parse_options("points=48 widths=16 steps=50 map-effort=0.01")).save(argv[2]);
  const shrom::Model loaded = shrom::Model::load(argv[2]);
  const shrom::Model model = loaded;  // NOLINT(performance-unnecessary-copy-initialization): the host's code copies it.
  shrom::Codes codes = model.encode(shapes);
  shrom::require(shrom::core::median(shrom::ious(shapes, model.decode(codes))) > 0.7, "the shapes do not come back");

  check_own_eigen_code(codes.z);
  check_own_parallel_region(model, shapes, codes);
  check_errors_arrive(model, shapes);
  codes.z.conservativeResize(2 * shapes.size(), Eigen::NoChange);
  std::cout << "done\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
