#include "support/catch.hpp"
#include "support/program.hpp"

TEST_CASE("a command that writes a field says where its grid lies", "[exporting]") {
  Terminal here;
  here.write("a.csv", "x,y\n0,0\n3,0\n0,2\n");
  REQUIRE(here.shrom("import a.csv -o f.npy --field level-set --cells 40x30 --grid-box -0.5,-0.5,3.5,2.5") == 0);
  CHECK_THAT(here.out, mentions("--field-box -0.5,-0.5,3.5,2.5"));
  CHECK(here.shrom("import a.csv -o a.stl") == 1);
  CHECK_THAT(here.err, mentions("--axis"));

  for (const std::string command : {"import", "decode", "interpolate", "predict", "simulate"}) {
    REQUIRE(here.shrom(command + " --help") == 0);
    CHECK_THAT(here.out, mentions("--grid-box"));
  }
}
