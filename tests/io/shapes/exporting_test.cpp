#include <shrom/geometry/walls.hpp>
#include <shrom/io/npy.hpp>
#include <shrom/io/shapes_file.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

#include <Eigen/Geometry>

#include <cstring>

namespace exporting_test {

using namespace shrom;
using namespace shrom::geometry;

constexpr double pi = std::numbers::pi;
constexpr double unit_ball = 4 * pi / 3;

Outline circle(double radius, const Point& centre = {0, 0}) { return ellipse(radius, radius, centre, 400); }

Shapes about_x(std::initializer_list<Outline> contours) {
  Shape shape;
  for (const Outline& contour : contours) shape.add_body(contour);
  Shapes shapes;
  shapes.add(shape);
  shapes.axis = Axis{{0, 0}, {1, 0}};
  return shapes;
}

io::WriteOptions with(const std::string& settings) {
  io::WriteOptions options;
  set_options(options_of(options), settings);
  return options;
}

/// Writes an STL file, checks that it is a closed and oriented surface, and returns the volume within.
double volume_as_stl(const Shapes& shapes) {
  using Vertex = std::array<float, 3>;
  const ScratchFolder folder;
  io::write_shapes(folder / "body.stl", shapes);
  const std::string bytes = content_of(folder / "body.stl");
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[80], sizeof count);
  REQUIRE(bytes.size() == 84 + 50 * count);

  const auto vector_of = [](const Vertex& v) { return Eigen::Vector3d(v[0], v[1], v[2]); };
  std::vector<std::pair<Vertex, Vertex>> edges;
  double volume = 0.0;
  Index bad_normals = 0;
  for (std::size_t t = 0; t < count; ++t) {
    std::array<Vertex, 4> record{};
    std::memcpy(&record, &bytes[84 + 50 * t], sizeof record);
    const auto [normal, a, b, c] = record;
    edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
    const Eigen::Vector3d twice_area = (vector_of(b) - vector_of(a)).cross(vector_of(c) - vector_of(a));
    bad_normals += twice_area.normalized().dot(vector_of(normal)) > 0.999 ? 0 : 1;  // So is that of no area.
    volume += vector_of(a).dot(twice_area) / 6;                                     // The divergence theorem.
  }
  CHECK(bad_normals == 0);

  std::ranges::sort(edges);
  const auto has_twin = [&](const auto& edge) {
    return std::ranges::binary_search(edges, std::pair(edge.second, edge.first));
  };
  CHECK((std::ranges::adjacent_find(edges) == edges.end()));
  CHECK(std::ranges::all_of(edges, has_twin));
  return volume;
}

void has_volume(const Shapes& shapes, double volume) { CHECK_THAT(volume_as_stl(shapes) / volume, near(1, 2e-4)); }

TEST_CASE("an STL file is watertight, and has the volume of the closed form", "[exporting]") {
  const double torus = 2 * pi * pi * 2 * 0.25;
  SECTION("a ball") { has_volume(about_x({circle(1)}), unit_ball); }
  SECTION("a cylinder, given clockwise with repeated points") {
    has_volume(about_x({{{0, 1}, {3, 1}, {3, 1}, {3, 1 - 1e-9}, {3, -1}, {0, -1}, {0, 1}}}), 3 * pi);
  }
  SECTION("a bubble") { has_volume(about_x({circle(1), circle(0.5, {0.2, 0})}), unit_ball * 7 / 8); }
  SECTION("a ring") { has_volume(about_x({circle(0.5, {0, 2}), circle(0.5, {0, -2})}), torus); }
  SECTION("a ring in a half section") { has_volume(about_x({circle(0.5, {0, -2})}), torus); }
  SECTION("a ring of gas") {
    has_volume(about_x({circle(0.5, {0, 2}), circle(3), circle(0.5, {0, -2})}), 27 * unit_ball - torus);
  }
  SECTION("a satellite beside the axis") { has_volume(about_x({circle(1), circle(0.5, {3, 1})}), unit_ball * 9 / 8); }
  SECTION("a slanted axis") {
    Shapes shapes = about_x({circle(1, {8, 9})});
    shapes.axis = Axis{{5, 5}, {0.6, 0.8}};
    has_volume(shapes, unit_ball);
  }
  SECTION("a ball a little off the axis") { has_volume(about_x({circle(1, {0, 0.4})}), unit_ball); }
  SECTION("unequal sides make half a turn each, about the centroid") {
    // Above is a cone of radius 2. Below is a cylinder of radius 1, whose end is hollowed by a cone.
    has_volume(about_x({{{0, -0.8}, {3, -0.8}, {0, 2.2}}}), pi / 2 * (8.0 / 3 + 2 + 2.0 / 3));
  }
}

TEST_CASE("a noisy outline makes a watertight surface", "[exporting]") {
  core::Random random(GENERATE(range(0, 4)), "noisy drop");
  const Outline drop = polar([&](double) { return random.uniform(0.97, 1.03); }, {100, 0.02});
  CHECK_THAT(volume_as_stl(about_x({drop})) / unit_ball, near(1, 0.02));
}

TEST_CASE("several shapes go to numbered STL files, which need an axis and pass the guard", "[exporting]") {
  const ScratchFolder folder;
  Shapes shapes = blobs(2);
  CHECK_THROWS_WITH(io::write_shapes(folder / "b.stl", shapes), mentions("option `axis`"));

  shapes.axis = Axis{{0, 0}, {1, 0}};
  io::FileGuard guard("test");
  guard.will_read(folder / "b-0001.stl");
  CHECK_THROWS_WITH(io::write_shapes(folder / "b.stl", shapes, {.guard = &guard}), mentions("would replace"));
  CHECK(is_empty(folder.path()));
  CHECK(io::write_shapes(folder / "b.stl", shapes, with("")).files ==
        std::vector{folder / "b-0000.stl", folder / "b-0001.stl"});
  CHECK(exists(folder / "b-0001.stl"));
}

TEST_CASE("row j of a written field is y, on the grid that was asked for", "[exporting]") {
  const ScratchFolder folder;
  const Shapes block = about_x({{{1, 0}, {2.5, 0}, {2.5, 1.5}, {1, 1.5}}});
  const auto field = [&](const std::string& settings) {
    io::write_shapes(folder / "f.npy", block, with("cells=3x2 grid-box=0,0,3,2 " + settings));
    return io::read_npy<double>(folder / "f.npy");
  };
  CHECK(field("").isApprox(Matrix{{0, 1, 0.5}, {0, 0.5, 0.25}}));
  CHECK(field("revolved=on").isApprox(Matrix{{0, 1, 0.5}, {0, 1.25 / 3, 1.25 / 6}}));
  CHECK(field("field=level-set").isApprox(Matrix{{0.5, -0.5, 0}, {0.5, 0, 0}}));
}

TEST_CASE("the default grid has square cells round all shapes, and stops at a wall", "[exporting]") {
  const ScratchFolder folder;
  Shapes shapes = about_x({});
  shapes.walls = {{{0, 0}, {0, 1}}};
  shapes.add(clip(Shape(circle(1)), {{0, 0}, {0, -1}}));
  const std::string settings = GENERATE("", "cells=100", "cells=90x40");
  const io::FieldLayout layout = io::write_shapes(folder / "f.npy", shapes, with(settings)).field.value();

  CHECK(layout.box.low.x() == 0.0);
  CHECK(layout.box.holds({{0, -1.05}, {1.05, 1.05}}));
  CHECK_THAT(layout.box.size().x() / layout.nx, near(layout.box.size().y() / layout.ny, 1e-14));
  if (settings.empty()) CHECK(layout.ny == 256);
}

TEST_CASE("the reader takes back a stack of either kind of field, with its holes", "[exporting]") {
  const ScratchFolder folder;
  Shapes shapes = about_x({circle(1), circle(0.4, {0.2, 0})});
  for (Index i = 1; i < 70; ++i) shapes.add(Shape(blob(i / 70.0, 0.5)));
  const std::string kind = GENERATE("fraction", "level-set");
  const io::FieldLayout layout =
      io::write_shapes(folder / "f.npy", shapes, with("cells=128 field=" + kind)).field.value();
  const double cell_area = layout.box.size().prod() / static_cast<double>(layout.nx * layout.ny);

  const Shapes back = io::read_shapes(folder / "f.npy");
  REQUIRE(back.size() == shapes.size());
  CHECK(back[0].bodies() == 2);
  for (Index i = 0; i < back.size(); ++i) CHECK_THAT(area(back[i]) * cell_area / area(shapes[i]), near(1, 2e-3));
}

TEST_CASE("options that make no field are refused, and leave no file", "[exporting]") {
  const ScratchFolder folder;
  const auto write = [&](const std::string& name, const std::string& settings) {
    io::write_shapes(folder / name, blobs(40), with(settings));
  };
  CHECK_THROWS_WITH(write("f.npy", "cells=100000x100000"), mentions("limit of 268435456"));
  CHECK_THROWS_WITH(write("f.npy", "cells=16000x16000"), mentions("limit of 64 GiB"));
  CHECK_THROWS_WITH(write("f.npy", "cells=0x4"), mentions("whole numbers"));
  CHECK_THROWS_WITH(write("f.npy", "grid-box=1,0,0,1"), mentions("X0 < X1"));
  CHECK_THROWS_WITH(write("f.npy", "revolved=on"), mentions("option `axis`"));
  CHECK_THROWS_WITH(write("f.npz", "field=level-set"), mentions(".npy"));
  CHECK(is_empty(folder.path()));
}

}  // namespace exporting_test
