#include "support/catch.hpp"
#include "support/program.hpp"

TEST_CASE("the solver reads the runs that a sweep suggests and a design finds", "[sweep]") {
  Terminal here;
  REQUIRE(here.shrom("simulate -o runs.npz --films 12 --frames 12") == 0);
  REQUIRE(here.shrom(
              "fit runs.npz -o m.shrom --points 48 --widths 16 --steps 20 --map-effort 0.01 --bridge-effort 0") == 0);
  CHECK_THAT(here.out, mentions("Outcomes of 12 held-out runs"));

  REQUIRE(here.shrom("sweep m.shrom -o map.csv --over V1,w1 --nodes 5 --figure map.svg --suggest 2") == 0);
  CHECK_THAT(content_of(here / "map.csv"), mentions("breakup_time_high"));
  CHECK_THAT(content_of(here / "map.svg"), mentions("suggested run"));
  REQUIRE(here.shrom("simulate -o next.npz --parameters map-suggested.csv --frames-per-shot 12") == 0);
  REQUIRE(here.shrom("eval m.shrom next.npz") == 0);
  CHECK_THAT(here.out, mentions("Outcomes of 2 held-out runs"));

  REQUIRE(here.shrom("design m.shrom -o found.csv --want 'volume>=120000' --want speed=max --count 2") == 0);
  CHECK_THAT(here.out, mentions("chance"));
  CHECK(here.shrom("simulate -o found.npz --parameters found.csv --frames-per-shot 2") == 0);

  CHECK(here.shrom("design m.shrom -o found.csv") == 2);
  CHECK(here.shrom("design m.shrom runs.npz -o found.csv --want speed=max") == 2);
  CHECK(here.shrom("sweep m.shrom -o map.csv --over colour") == 1);
  CHECK_THAT(here.err, mentions("--over"));
}
