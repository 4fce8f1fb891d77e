// Text that is easily taken for something else.

#include <shrom/io/npy.hpp>

#include "io/reading.hpp"
#include "support/samples.hpp"

namespace {

std::string rows_of(const shrom::geometry::Outline& points, const std::string& before = "", const char* between = ",") {
  std::string rows;
  for (const auto& point : points) rows += shrom::text(before, point.x(), between, point.y(), "\n");
  return rows;
}

std::string triangle_named(const std::string& name) { return rows_of({{0, 0}, {4, 0}, {4, 4}}, name + ","); }

std::vector<double> times_of_facets(std::initializer_list<const char*> names) {
  const ScratchFolder folder;
  for (const char* name : names) folder.write(name, "0 0\n4 0\n\n4 0\n4 3\n\n4 3\n2 4\n\n2 4\n0 0\n\n");
  return shrom::io::read_shapes(folder.path()).time;
}

}  // namespace

TEST_CASE("a line that begins with # is data if it makes a whole row, or is refused as ambiguous", "[io]") {
  const std::string start = "shape,x,y\n# one, two, three\n#####\n" + triangle_named("a");
  CHECK(shapes_in("a.csv", start + triangle_named("#12") + triangle_named("#3 b")).id == Names{"a", "#12", "#3 b"});
  CHECK_THROWS_WITH(shapes_in("a.csv", start + "# a,1,3\n"), mentions("line 7") && mentions("comment or a row"));
  CHECK_THROWS_WITH(shapes_in("a.csv", "x,y\n0,0\n4,0\n#4,4\n0,4\n"), mentions("line 4"));
  CHECK(areas_of(shapes_in("a.txt", "0 0\n4 0\n# 4 4\n0 4\n\n#cell 2\n0 0\n2 0\n0 2\n")) == std::vector{8.0, 2.0});
  CHECK_THROWS_WITH(shrom::io::Table("time\n10\n#DIV/0!\n30\n", "t.csv").numbers(0), mentions("line 3"));
  CHECK(shapes_in("a.csv", "name;WKT\n#1;POLYGON((0 0,4 0,4 4))\n#2;POLYGON((0 0,2 0,2 2))\n").id == Names{"#1", "#2"});
}

TEST_CASE("the time in a name is the number that varies, with its exponent and sign", "[io]") {
  CHECK(times_of_facets({"f-0", "f-0.0001", "f-1.5e-05", "f-5e-06"}) == std::vector{0.0, 5e-6, 1.5e-5, 1e-4});
  CHECK(times_of_facets({"f_-0.5", "f_2"}) == std::vector{-0.5, 2.0});
  CHECK(times_of_facets({"f-0.5-0.txt", "f-1.5-0.txt"}) == std::vector{0.5, 1.5});
  CHECK(times_of_facets({"We1-0.5", "We2-1.5"}) == std::vector{0.5, 1.5});
  CHECK_THROWS_WITH(times_of_facets({"f-0.5-0", "f-0.5-1", "f-1.5-0"}), mentions("which number"));
}

TEST_CASE("points out of order are sorted where that is unambiguous, and else refused", "[io]") {
  const auto disordered = [by_y = GENERATE(false, true)](shrom::geometry::Outline points) {
    shrom::core::Random random(0, "disorder");
    for (shrom::Index i = 1; i < std::ssize(points); ++i) std::swap(points[i], points[random.below(i + 1)]);
    if (by_y) std::ranges::sort(points, {}, [](const auto& point) { return point.y(); });
    return "x,y\n" + rows_of(points);
  };
  const shrom::geometry::Outline round = blob(0.7, 0.4);
  CHECK_THAT(areas_of(shapes_in("a.csv", disordered(round))).at(0), near(shrom::geometry::signed_area(round), 1e-4));
  shrom::geometry::Outline horseshoe = ellipse(2, 0.3);
  for (auto& point : horseshoe)
    point = (1 + point.y()) * shrom::geometry::Point(std::cos(1.3 * point.x()), std::sin(1.3 * point.x()));
  CHECK(shapes_in("a.csv", "x,y\n" + rows_of(horseshoe)).points.size() == 200);
  CHECK_THROWS_WITH(shapes_in("a.csv", disordered(horseshoe)), mentions("not in order"));
}

TEST_CASE("joined files and rings under one name do not become one outline", "[io]") {
  const std::string left = rows_of(ellipse(1, 1, {0, 0}, 24));
  const std::string right = rows_of(ellipse(2, 1, {10, 0}, 24));
  CHECK(shapes_in("a.csv", "x,y\n" + left + "x,y\n" + right).size() == 2);
  CHECK_THROWS_WITH(shapes_in("a.csv", left + right), mentions("not in order"));
  CHECK_THROWS_WITH(shapes_in("a.csv", left + rows_of(ellipse(1.2, 1.2, {0, 0}, 24))), mentions("not in order"));
  const std::string named = "shape,x,y\n" + triangle_named("a");
  CHECK_THROWS_WITH(shapes_in("a.csv", named + named), mentions("comes again"));
  const auto rings = shapes_in("a.csv", named + "a,0,0\n" + rows_of({{9, 0}, {11, 0}, {11, 2}, {9, 0}}, "a,"));
  CHECK(rings[0].bodies() == 2);
  CHECK(areas_of(rings) == std::vector{10.0});
}

TEST_CASE("a table of centres is no table of outlines", "[io]") {
  std::string table = GENERATE("cell,frame,x,y\n", "frame,cell,x,y\n");
  for (int i = 0; i < 60; ++i) table += shrom::text(i / 10, ",", i % 10, ",", i, ",", i * i, "\n");
  CHECK_THROWS_WITH(shapes_in("a.csv", table), mentions("table of positions"));
}

TEST_CASE("cellpose and YOLO have one outline a line", "[io]") {
  const auto cellpose = shapes_in("a.txt", "0,0,4,0,4,4,0,4\n\n10,0,16,0,16,3\n");
  CHECK(areas_of(cellpose) == std::vector{16.0, 9.0});
  CHECK(cellpose.pixel_size == 1);
  const auto yolo = shapes_in("a.txt", "3 0.0 0.0 0.5 0.0 0.5 0.5\n0 0.5 0.5 1 0.5 1 1 0.5 1 0.93\n");
  CHECK(areas_of(yolo) == std::vector{0.125, 0.25});
  CHECK(yolo.label == Names{"3", "0"});
}

TEST_CASE("WKT keeps its holes and its empty frames, and shows no decimal mark of its own", "[io]") {
  const std::string ring = "POLYGON ((0 0,4 0,4 4,0 4,0 0),(1 1,2 1,2 2,1 2,1 1))";
  const std::string table = "time;WKT\n0;GEOMETRYCOLLECTION EMPTY\n1;" + ring + "\n2;\n3;POLYGON EMPTY\n";
  CHECK(areas_of(shapes_in("a.csv", table)) == std::vector{0.0, 15.0, 0.0, 0.0});
  CHECK(areas_of(shapes_in("a.wkt", ring, {.split_bodies = true})) == std::vector{15.0});
  CHECK(areas_of(shapes_in("a.wkt", ring, {.fill_holes = true})) == std::vector{16.0});
  CHECK_THROWS_WITH(shapes_in("a.csv", "WKT;dose\n" + ring + ";1,250\n"), mentions("1,250"));
}

TEST_CASE("an airfoil may have any chord, a flap, or Lednicer's order in CSV", "[io]") {
  const shrom::geometry::Outline top{{0, 0}, {0.25, 0.125}, {0.5, 0.125}, {1, 0}};
  const shrom::geometry::Outline bottom{{0, 0}, {0.25, -0.125}, {0.5, -0.125}, {1, 0}};
  CHECK(areas_of(shapes_in("a.csv", "4,4\n" + rows_of(top) + rows_of(bottom))) == std::vector{0.15625});
  const std::string selig = "NACA 0012\n400 0\n200 50\n100 50\n0 0\n100 -50\n200 -50\n400 0\n";
  CHECK(areas_of(shapes_in("a.dat", selig)) == std::vector{25000.0});
  CHECK(areas_of(shapes_in("a.dat", selig + "999 999\n500 0\n420 10\n420 -10\n")) == std::vector{25800.0});
}

TEST_CASE("a foreign format is named, with the way through Python", "[io]") {
  CHECK_THROWS_WITH(shapes_in("a.txt", "# vtk DataFile Version 2.0\n0 0\n"), mentions("VTK") && mentions("Python"));
  CHECK_THROWS_WITH(shapes_in("a.geojson", "{}"), mentions("GeoJSON") && mentions("Python"));
  CHECK_THROWS_WITH(shapes_in("a.dat", "LM=0\n0 0\n"), mentions("TPS"));
  CHECK_THROWS_WITH(shapes_in("a.dat", "ZONE N=3, E=3, ZONETYPE=FELINESEG\n0 0\n4 0\n0 4\n1 2\n"), mentions("Tecplot"));
}

TEST_CASE("masks and fields keep their holes, but for pinholes and missing data", "[io]") {
  const ScratchFolder folder;
  const auto areas_in = [&](const shrom::MatrixF& image) {
    shrom::io::write_npy(folder / "a.npy", image);
    return areas_of(shrom::io::read_shapes(folder / "a.npy"));
  };
  shrom::MatrixF mask = shrom::MatrixF::Zero(50, 60);
  mask.block(5, 5, 30, 30).setOnes();
  mask.block(10, 10, 10, 10).setZero();
  mask(30, 30) = 0;
  CHECK(areas_in(mask) == std::vector{800.0});
  shrom::MatrixF gappy = mask;
  gappy.rightCols(8).setConstant(GENERATE(NAN, -9999.0F, 1e20F));
  CHECK(areas_in(gappy) == std::vector{800.0});
  mask.block(20, 40, 10, 10).setConstant(2);
  CHECK(areas_in(mask.array() + GENERATE(-1.0F, 1.0F, 100.0F)) == std::vector{800.0, 99.5});
}
