#include "io/reading.hpp"

using namespace shrom;

TEST_CASE("tables of points give the same shapes however they are laid out", "[io]") {
  const std::string content = GENERATE(
      as<std::string>(), "shape,x,y\na,0,0\na,4,0\na,4,3\na,0,3\nb,0,0\nb,1,0\nb,0,1\n",
      "Y;X;ID\n0;0;a\n0;4,0;a\n\n3;4;a\n3;0;a\n0;0;b\n0;1;b\n1;0;b\n",
      "frame,x,y\n1,0,0\n,4,0\n,4,3\n,0,3\n2,0,0\n,1,0\n,0,1\n",
      "shape,x,y\na,0,0\nb,0,0\na,4,0\nb,1,0\na,4,3\nb,0,1\na,0,3\n",
      "shape,point,x,y\na,2,4,3\na,0,0,0\na,1,4,0\nb,0,0,0\nb,1,1,0\nb,2,0,1\na,3,0,3\n",
      "image,cell,x,y\np,1,0,0\np,1,4,0\np,1,4,3\np,1,0,3\np,2,0,0\np,2,1,0\np,2,0,1\n",
      "id,t,contour,x,y,z\n1,0,7,0,0,5\n2,1,7,4,0,5\n3,2,7,4,3,5\n4,3,7,0,3,5\n5,0,8,0,0,6\n6,1,8,1,0,6\n7,2,8,0,1,6\n",
      "label,x,y\n1,0,0\n1,4,0\n1,4,3\n1,0,3\n2,0,0\n2,1,0\n2,0,1\n", "0 0\n4 0\n4 3\n0 3\n\n\n0 0\n1 0\n0 1",
      "Two outlines\n# first\n0,0\n4,0\n4,3\n0,3\n\n# second\n0,0\n1,0\n0,1\n",
      "1 0 0\n1 4 0\n1 4 3\n1 0 3\n2 0 0\n2 1 0\n2 0 1\n");
  INFO(content);
  CHECK(areas_of(shapes_in("s.txt", content)) == std::vector{12.0, 0.5});
}

TEST_CASE("further columns describe the shapes, unless they describe points", "[io]") {
  std::string notices;
  const geometry::Shapes shapes =
      shapes_in("s.csv",
                "id,frame,body,x,y,class,V,who,speed\n"
                "a,1,0,0,0,big,2.5,me,1\na,1,0,2,0,big,2.5,me,2\na,1,0,0,2,big,2.5,me,3\n"
                "a,2,0,0,0,big,,me,1\na,2,0,1,0,,,,1\na,2,0,0,1,,,,1\na,2,1,5,5,,,,1\na,2,1,6,5,,,,1\na,2,1,5,6,,,,1\n",
                noting(notices));
  CHECK(areas_of(shapes) == std::vector{2.0, 1.0});
  CHECK(shapes.id == Names{"a:1", "a:2"});
  CHECK(shapes.sequence == Names{"a", "a"});
  CHECK(shapes.time == std::vector{1.0, 2.0});
  CHECK(shapes.label == Names{"big", "big"});
  REQUIRE(shapes.parameter_names == Names{"V"});
  CHECK(shapes.parameters(0, 0) == 2.5);
  CHECK(std::isnan(shapes.parameters(1, 0)));
  CHECK(shapes.notes.at(0).values == Names{"me", "me"});
  CHECK_THAT(notices, mentions("\"speed\" was left out"));
}

TEST_CASE("tables of points that could be misread are refused", "[io]") {
  const std::string triangle = "a,0,0\na,1,0\na,0,1\n";
  const std::string header = "shape,x,y\n";
  CHECK_THROWS_WITH(shapes_in("s.csv", header + triangle + "b,nan,1\n"), mentions("s.csv: shape b, line 5, column x"));
  CHECK_THROWS_WITH(shapes_in("s.csv", header + triangle + "b,0,0\n" + triangle), mentions("shape a comes again"));
  CHECK_THROWS_WITH(shapes_in("s.csv", header + "a,0,0\nb,1,0\nc,0,1\n"), mentions("table of positions"));
  CHECK_THROWS_WITH(shapes_in("s.csv", "x,y,z\n0,0,0\n1,0,0\n0,1,2\n"), mentions("z varies"));
  CHECK_THROWS_WITH(shapes_in("s.csv", "shape,x,y,label\na,0,0,p\na,1,0,q\n"), mentions("two labels"));
  CHECK_THROWS_WITH(shapes_in("s.txt", "0.5 0 1\n1.5 0 2\n0.5 1 3\n"), mentions("option `columns"));
  CHECK_THROWS_WITH(shapes_in("s.csv", "n,r,h\n" + triangle), mentions("option `columns"));
  CHECK(areas_of(shapes_in("s.csv", "n,r,h\n" + triangle, {.columns = {"shape", "x", "y"}})) == std::vector{0.5});
}

TEST_CASE("an airfoil is one outline, in Selig's order or Lednicer's", "[io]") {
  const std::string content =
      GENERATE(as<std::string>(), "NACA 0012\n1 0\n.75 .125\n.25 .125\n0 0\n.25 -.25\n.75 -.25\n1 0\n",
               "2412 12\nmore title\n-2 3 -2.5 3.5\n1 ......\n1 (0)\n.75, .125\n.25\t.125\n0 0\n\n.25 -.25\n.75 "
               "-.25\n1 0\nSee\n1 2\n",
               "Foil\n 4. 4.\n\n0 0\n.25 .125\n.75 .125\n1 0\n\n0 0\n.25 -.25\n.75 -.25\n1 0\n",
               "Foil\r\n4 4\r\n0 0\r\n0,25 0,125\r\n0,75 0,125\r\n1 0\r\n0 0\r\n0,25 -0,25\r\n0,75 -0,25\r\n1 0\r\n");
  INFO(content);
  const geometry::Shapes shapes = shapes_in("foil.dat", content);
  CHECK(shapes.id == Names{"foil"});
  CHECK(shapes.points == geometry::Outline{{1, 0}, {.75, .125}, {.25, .125}, {0, 0}, {.25, -.25}, {.75, -.25}, {1, 0}});
}

TEST_CASE("an airfoil that is cut short or has a bad row is refused", "[io]") {
  const std::string front = "Foil\n1 0\n.75 .1\n.5 .1\n.25 .1\n0 0\n.25 -.1\n.5 -.1\n";
  CHECK_THROWS_WITH(shapes_in("foil.dat", front), mentions("the airfoil is open"));
  CHECK_THROWS_WITH(shapes_in("foil.dat", front + ".95 0\n.99 nan\n1 0\n"), mentions("line 10"));
  CHECK_THROWS_WITH(shapes_in("foil.dat", front + ".75 oops\n.8 0\n.9 0\n1 0\n"), mentions("line 9"));
}

TEST_CASE("WKT gives its rings, alone or in a table", "[io]") {
  const std::string holed = "POLYGON ((0 0, 4 0, 4 3, 0 3, 0 0), (1 1, 2 1, 1 2, 1 1))";
  const std::string two = "multipolygon z (((0 0 9,1 0 9,0 1 9)),\n((5 5 9,7 5 9,5 7 9)))";
  const geometry::Shapes alone = shapes_in("s.wkt", holed + "\nSRID=4326;" + two + "\nPOLYGON EMPTY\n");
  CHECK(areas_of(alone) == std::vector{11.5, 2.5, 0.0});
  CHECK(alone[0].all_points().size() == 7);
  CHECK(shapes_in("s.wkt", "1; " + holed + "\r\n2,5; " + two + "\r\n").time == std::vector{1.0, 2.5});
  const geometry::Shapes table =
      shapes_in("s.csv", "WKT,name,class\n\"" + holed + "\",polygon a,lake\n\"" + two + "\",b,sea\n");
  CHECK(table.id == Names{"polygon a", "b"});
  CHECK(table.label == Names{"lake", "sea"});

  CHECK_THROWS_WITH(shapes_in("s.wkt", holed + "\nPOLYGON((0 0, 1 0"), mentions("shape 1, line 2"));
  CHECK_THROWS_WITH(shapes_in("s.wkt", "POLYGON((0 0, 1 nan, 0 1))"), mentions("finite"));
  CHECK_THROWS_WITH(shapes_in("s.wkt", holed + "\nPOINT(1 2)\n" + holed), mentions("line 2"));
}

TEST_CASE("facets are mirrored, and timed by their file's name", "[io]") {
  const std::string facets = "0 0\n0 1\n\n2 1\n2 0\n\n0 1\n1 1\n\n";
  const geometry::Shapes shapes = shapes_in("facets-0.25", facets + "2 1\n1 1\n\n");
  CHECK(areas_of(shapes) == std::vector{4.0});
  CHECK(shapes.id == Names{"facets-0.25"});
  CHECK(shapes.time == std::vector{0.25});
  CHECK(shapes.axis);
  CHECK_THROWS_WITH(shapes_in("pool.dat", "0 0\n0 1\n\n0 1\n0 2\n\n0 2\n1 3\n"), mentions("open surface"));
}
