#include <shrom/geometry/pose.hpp>

#include "io/reading.hpp"
#include "support/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

using namespace shrom;
using namespace shrom::geometry;

namespace {

/// A NACA 0012 on an arched mean line, in Selig's order. With the usual last coefficient, its trailing edge is blunt.
Outline arched_naca(int a_surface, bool sharp) {
  Outline points;
  for (int k = -a_surface; k <= a_surface; ++k) {
    const double x = (1 - std::cos(std::numbers::pi * k / a_surface)) / 2;
    const double half = 0.6 * (0.2969 * std::sqrt(x) - 0.126 * x - 0.3516 * x * x + 0.2843 * x * x * x -
                               (sharp ? 0.1036 : 0.1015) * x * x * x * x);
    points.emplace_back(x, 0.1 * x * (1 - x) + (k < 0 ? half : -half));
  }
  return points;
}

Outline points_in_selig_file(const std::filesystem::path& path) {
  std::istringstream lines(content_of(path));
  std::string title;
  std::getline(lines, title);
  Outline points;
  for (double x = 0, y = 0; lines >> x >> y;) points.emplace_back(x, y);
  return points;
}

}  // namespace

TEST_CASE("an airfoil is written in Selig's order at unit chord, however it was given", "[exporting]") {
  const Outline truth = arched_naca(40, GENERATE(false, true));
  Outline given = truth;
  std::rotate(given.begin(), given.begin() + 17, given.end());
  Shapes shapes;
  shapes.y_down = GENERATE(false, true);
  const Point mirror(GENERATE(1, -1), shapes.y_down ? -1 : 1);
  for (Point& point : given) point = point.cwiseProduct(mirror);
  transform(given, {0, 0}, 250, 0.3, {7, -40});
  shapes.add(Shape(given));

  const ScratchFolder folder;
  io::write_shapes(folder / "a.dat", shapes);
  const Outline written = points_in_selig_file(folder / "a.dat");
  REQUIRE(written.size() == truth.size());
  for (std::size_t i = 0; i < truth.size(); ++i) CHECK((written[i] - truth[i]).norm() < 1e-6);
  CHECK_THAT(area(io::read_shapes(folder / "a.dat")[0]), near(signed_area(truth), 1e-6));
}

TEST_CASE("airfoils go to a file each, with a name that is no number, and points that XFOIL has room for",
          "[exporting]") {
  Shapes shapes;
  shapes.add(Shape(arched_naca(1000, false)));
  shapes.add(Shape(arched_naca(20, true)));
  shapes.id = {"0.5, 1\n2", "clark-y"};
  const ScratchFolder folder;
  io::write_shapes(folder / "a.dat", shapes);
  CHECK(content_of(folder / "a-0000.dat").starts_with("Airfoil 0.5, 1 2\n"));
  CHECK(content_of(folder / "a-0001.dat").starts_with("clark-y\n  1.0000000  0.0000000\n"));
  const Outline thinned = points_in_selig_file(folder / "a-0000.dat");
  CHECK(thinned.size() <= 241);
  CHECK_THAT(signed_area(thinned) / area(shapes[0]), near(1, 1e-3));
}

TEST_CASE("no file is written unless most shapes are airfoils", "[exporting]") {
  Shape flapped(arched_naca(20, true));
  flapped.add_body(ellipse(0.1, 0.01, {1.2, 0}));
  const ScratchFolder folder;
  const auto refuses = [&](const Shape& shape, const std::string& cause) {
    Shapes shapes;
    shapes.add(Shape(arched_naca(20, true)));
    shapes.add(shape);
    CHECK_THROWS_WITH(io::write_shapes(folder / "a.dat", shapes), mentions("shape 1 is no airfoil") && mentions(cause));
    CHECK(std::filesystem::is_empty(folder.path()));
  };
  refuses(flapped, "2 contours");
  refuses(Shape(), "0 contours");
  refuses(Shape(ellipse(1, 1)), "as thick as");
  refuses(Shape(ellipse(2, 1)), "no trailing edge");
}

TEST_CASE("a shape that is no airfoil, among many that are, gets a notice and no file", "[exporting]") {
  Shapes shapes;
  for (const Outline& outline : {arched_naca(20, true), ellipse(1, 1), arched_naca(20, false)})
    shapes.add(Shape(outline));
  const ScratchFolder folder;
  std::string notices;
  const io::WrittenShapes written =
      io::write_shapes(folder / "a.dat", shapes, {.execution = noting(notices).execution});
  CHECK(written.files == std::vector{folder / "a-0000.dat", folder / "a-0002.dat"});
  CHECK_THAT(notices, mentions("shape 1 is no airfoil"));
}
