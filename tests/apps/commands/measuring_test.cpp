#include <shrom/io/npy.hpp>

#include "support/catch.hpp"
#include "support/profiles.hpp"
#include "support/program.hpp"

TEST_CASE("a campaign is imported and measured, with its units in the figure", "[measuring]") {
  Terminal here;
  create_directories(here / "runs/a");
  for (const double x : {1.5, 1.2, 0.5}) {
    const double top = x < 1 ? 120 : 180;
    here.write(shrom::text("runs/a/facets-", 2 - x), facet_text({arc_of({x, 0}, 1, 0, top)}));
  }
  here.write("runs.csv", "job,We\na,12\n");
  REQUIRE(here.shrom("import runs --pattern '{sequence}/facets-{time}' --table runs.csv --axis y=0 --wall x=0 "
                     "--length-unit mm --time-unit ms -o a.npz") == 0);
  REQUIRE(here.shrom("measure a.npz -o b.csv --events e.csv --summary s.csv --figure f.svg --plot speed") == 0);
  CHECK_THAT(here.out, mentions("Wrote 3 bodies") && mentions("Lengths are in mm"));
  CHECK_THAT(content_of(here / "e.csv"), mentions("a,1.15,attach,0,0,0.8,1.5"));
  CHECK_THAT(content_of(here / "s.csv"), mentions("volume_drift,We") && mentions(",12"));
  CHECK_THAT(content_of(here / "f.svg"), mentions("speed (mm/ms)") && mentions("time (ms)") && mentions("attach"));

  CHECK(here.shrom("measure a.npz -o b.csv --plot speed") == 2);
  CHECK(here.shrom("measure a.npz -o b.csv --figure f.svg --plot neck") == 1);
  CHECK_THAT(here.err, mentions("neck is empty"));
  CHECK(here.shrom("measure a.npz -o b.csv --events b.csv") != 0);
}

TEST_CASE("a frame with no body in view is not called defective", "[measuring]") {
  Terminal here;
  shrom::MatrixF pages = shrom::MatrixF::Zero(40, 20);
  pages.block(25, 5, 10, 10).setOnes();
  shrom::io::write_npy(here / "film.npy", shrom::io::array_bytes<float>(pages.data(), {2, 20, 20}));
  REQUIRE(here.shrom("import film.npy --rejected r.csv -o film.npz") == 0);
  CHECK_THAT(here.out, mentions("frames with no body in view: 1"));
  CHECK_THAT(here.out + here.err, !mentions("defective"));
  CHECK_THAT(content_of(here / "r.csv"), mentions("0,empty"));
}
