#include "io/reading.hpp"

#include <string>

using namespace shrom;

namespace {

/// The ids of the triangles that meet the conditions.
Names triangles_where(const Names& conditions) {
  std::string table = "shape,x,y,class,track,time,Oh\n";
  int shape = 0;
  for (const char* attributes : {"a,1,0.1,1", "b,2,0.30000000000000004,2", "\"a,b\",10,0.5,", ",10,3,4"}) {
    for (const char* point : {"0,0", "1,0", "0,1"}) table += text("s", shape, ",", point, ",", attributes, "\n");
    ++shape;
  }
  return shapes_in("t.csv", table, {.where = conditions}).id;
}

}  // namespace

TEST_CASE("reading keeps the shapes that meet all conditions", "[io]") {
  CHECK(triangles_where({"label=a"}) == Names{"s0"});
  CHECK(triangles_where({"class = b, c"}) == Names{"s1"});
  CHECK(triangles_where({"label=a,b"}) == Names{"s0", "s1", "s2"});
  CHECK(triangles_where({"label="}) == Names{"s3"});
  CHECK(triangles_where({"time<=0.3"}) == Names{"s0", "s1"});
  CHECK(triangles_where({"time>0.3"}) == Names{"s2", "s3"});
  CHECK(triangles_where({"sequence>=2", "time<3"}) == Names{"s1", "s2"});
  CHECK(triangles_where({"oh!=1,4"}) == Names{"s1", "s2"});
  CHECK(triangles_where({"Oh>0", "shape!=s0"}) == Names{"s1", "s3"});
}

TEST_CASE("shapes that are selected keep their positions as names", "[io]") {
  CHECK(shapes_in("t.txt", "0 0\n1 0\n0 1\n\n0 0\n2 0\n0 2\n", {.where = {"shape>0"}}).id == Names{"1"});
}

TEST_CASE("a condition that cannot be met says what there is", "[io]") {
  CHECK_THROWS_WITH(triangles_where({"label"}), mentions("option `where=label`: it is none of"));
  CHECK_THROWS_WITH(triangles_where({"We=1"}), mentions("only label, sequence, time, Oh, shape"));
  CHECK_THROWS_WITH(triangles_where({"time>3"}), mentions("runs from 0.1 to 3"));
  CHECK_THROWS_WITH(triangles_where({"time<1,2"}), mentions("one number"));
  CHECK_THROWS_WITH(triangles_where({"time=soon"}), mentions("not a number"));
  CHECK_THROWS_WITH(triangles_where({"label<3"}), mentions("holds text"));
  CHECK_THROWS_WITH(triangles_where({"label=z"}), mentions("t.csv: none of the 4 shapes"));
}
