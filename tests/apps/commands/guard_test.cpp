#include "support/catch.hpp"
#include "support/program.hpp"

namespace {

/// A folder `dir` of six triangles, and a model of them.
struct Triangles : Terminal {
  Triangles() {
    std::filesystem::create_directory(*this / "dir");
    for (const char name : std::string("abcdef")) {
      write(std::string("dir/") + name + ".csv", "x,y\n0,0\n" + std::to_string(name - 'a' + 3) + ",0\n0,2\n");
    }
    write("table.csv", "shape,label\na,1\nb,1\nc,1\nd,2\ne,2\nf,2\n");
    REQUIRE(shrom("fit dir --pod -o m.shrom") == 0);
  }
};

}  // namespace

TEST_CASE("no output replaces an input or another output, under any name", "[guard]") {
  Triangles here;
  std::filesystem::create_symlink("dir/a.csv", here / "link.csv");
  std::filesystem::create_hard_link(here / "dir/a.csv", here / "twin.csv");
  std::filesystem::create_directory_symlink(".", here / "same");
  std::filesystem::create_directory(here / "st");
  std::filesystem::copy(here / "dir/a.csv", here / "st/results.csv");
  std::filesystem::copy(here / "dir/a.csv", here / "n.shrom.checkpoint");
  const auto contents = [&] {
    std::string all;
    for (const char* name : {"dir/a.csv", "table.csv", "m.shrom", "st/results.csv", "n.shrom.checkpoint"})
      all += content_of(here / name);
    return all;
  };
  const std::string before = contents();
  for (const char* line :
       {"encode m.shrom dir -o dir/a.csv", "import dir -o dir/a.csv", "import dir -o link.csv",
        "import dir -o twin.csv", "import dir -o o.npz --rejected dir/a.csv",
        "distance dir/b.csv --to dir -o dir/a.csv", "import dir --table table.csv --rejected table.csv -o o.npz",
        "import dir -o o.csv --rejected same/o.csv", "study st/results.csv -o st", "fit dir --from m.shrom -o m.shrom",
        "fit dir n.shrom.checkpoint -o n.shrom"}) {
    INFO(line);
    CHECK(here.shrom(line) != 0);
    CHECK_THAT(here.err, mentions("would replace"));
    CHECK((contents() == before));
  }
  CHECK(here.shrom("distance dir --to dir/a.csv --to dir/b.csv -o d.npy") == 2);
  CHECK_THAT(here.err, mentions("--to is given twice"));
}

TEST_CASE("a command runs again over its own earlier output, unless that has become something else", "[guard]") {
  Triangles here;
  const std::string line = GENERATE("import dir -o dir/out.csv", "encode m.shrom dir -o dir/out.csv",
                                    "distance dir -o dir/d.npy --mean dir/out.csv");
  REQUIRE(here.shrom(line) == 0);
  const std::string first = content_of(here / "dir/out.csv");
  REQUIRE(here.shrom(line) == 0);
  CHECK(content_of(here / "dir/out.csv") == first);
  here.write("dir/out.csv", "x,y\n0,0\n9,0\n0,9\n");
  CHECK(here.shrom(line) == 1);
}
