// Step 2. The angle between two SRVFs says how alike two shapes are: Equations 3 and 4.

#include <shrom/geometry/srvf.hpp>
#include <shrom/knn/vp_tree.hpp>

#include "drops.hpp"
#include "figure.hpp"

using namespace shrom;
using namespace shrom::tutorial;

static Figure step() {
  const Shapes shapes = drops();
  const MatrixF q = srvfs_of(shapes);
  const Shapes query = film({15.0});
  const MatrixF wanted = srvfs_of(query);
  const knn::Neighbours found = knn::VpTree(q).search(wanted, shapes.size());

  Figure figure(4, 120);
  const auto draw = [&](const std::string& title, ShapeView shape, const char* colour) {
    figure.panel(title, geometry::bounds(shape.all_points()));
    figure.shape(shape, colour);
  };
  draw("a new drop", query[0], orange);
  for (const Index rank : {1, 2, 5, 20, 100, 300, 600}) {
    // The search measures the straight chord, which orders shapes just as the arc on the sphere does.
    const Index i = found.indices(0, rank - 1);
    const double chord = found.distances(0, rank - 1);
    const double arc = geometry::geodesic(row_span(wanted, 0), row_span(q, i));
    claim(std::abs(chord - 2 * std::sin(arc / 2)) < 1e-5, text("Neighbour ", rank, ": arc ", arc, ", chord ", chord));
    draw(text("neighbour ", rank, ", at ", std::round(100 * arc) / 100, " rad"), shapes[i], blue);
  }
  return figure;
}

int main(int argc, char** argv) { return run_step(argc, argv, step); }
