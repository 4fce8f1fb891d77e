#include "support/catch.hpp"
#include "support/program.hpp"

TEST_CASE("the demo ends with its report's path, and its files make every figure", "[report][slow]") {
  Terminal terminal;
  REQUIRE(terminal.shrom("demo . --frames 300") == 1);
  CHECK_THAT(terminal.err, mentions("holds other files"));
  REQUIRE(terminal.shrom("demo d --frames 300") == 0);
  CHECK(terminal.out.ends_with("\n" + canonical(terminal / "d/report.html").string() + "\n"));
  CHECK_THAT(content_of(terminal / "d/report.html"), mentions("Simulated inkjet drops"));

  const std::string fill = "interpolate d/drops.shrom d/observed.npz --upsample 2 -o filled.npz ";
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"figure map d/drops.shrom d/drops.npz --colour V1 --axes 2,1 -o", ">V1<"},
           {"figure lattice d/drops.shrom --grid 4x3 -o", ">z2<"},
           {"figure sweeps d/drops.shrom -o", ">z2<"},
           {"figure strip d/observed.npz d/interpolated.npz --count 3 --names 'a&b,c' -o", ">a&amp;b<"},
           {"figure overlay d/observed.npz d/observed.npz -o", "IoU 1.00"},
           {fill + "--animation", "t = 7.5<"},
           {fill + "--strip", "observed frame"}}) {
    INFO(line);
    REQUIRE(terminal.shrom(line + " out.svg") == 0);
    CHECK_THAT(content_of(terminal / "out.svg"), mentions(words));
  }

  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"figure map d/drops.shrom d/drops.npz --colour V9 -o bad.svg", "bodies, "},
           {"figure lattice d/drops.shrom --axes 1,3 -o bad.svg", "no coordinate 3"},
           {"figure sweeps d/drops.shrom --colour V1 -o bad.svg", "--colour does not go with sweeps"},
           {"figure overlay d/observed.npz d/drops.npz -o bad.svg", "has 66 shapes"},
           {"figure pie d/drops.shrom -o bad.svg", "the kind is"},
           {"report d/drops.shrom d/drops.npz -o bad.svg", ".html"},
           {fill + "--animation bad.gif", ".svg"}}) {
    INFO(line);
    CHECK(terminal.shrom(line) != 0);
    CHECK_THAT(terminal.err, mentions(cause));
    CHECK_FALSE(exists(terminal / "bad.svg"));
  }
}
