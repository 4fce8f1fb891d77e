#include <shrom/core/statistics.hpp>
#include <shrom/shrom.hpp>

#include "support/catch.hpp"
#include "support/program.hpp"

using namespace shrom;

namespace {

/// A folder with a small campaign, a film of another shot, and a briefly trained model.
Terminal& workbench() {
  static Terminal terminal;
  if (!exists(terminal / "m.shrom")) {
    REQUIRE(terminal.shrom("simulate -o c.npz --frames 600 --frames-per-shot 20 --duration 80") == 0);
    REQUIRE(terminal.shrom("simulate -o film.csv --films 2 --frames 9 --duration 80 --seed 1") == 0);
    REQUIRE(terminal.shrom("fit c.npz -o m.shrom --steps 300 --map-effort 0.1 --bridge-effort 0") == 0);
    CHECK_THAT(terminal.out, mentions("POD"));
  }
  return terminal;
}

}  // namespace

TEST_CASE("encode and decode return outlines where they were", "[commands]") {
  Terminal& t = workbench();
  REQUIRE(t.shrom("encode m.shrom film.csv -o codes.csv --json") == 0);
  CHECK_THAT(t.out, mentions("{\"shapes\": 18,"));
  CHECK(content_of(t / "codes.csv")
            .starts_with("shape,z1,z2,x,y,size,angle,distance,bodies_left_out,holes_left_out,sequence,time,V1,"));
  REQUIRE(t.shrom("decode m.shrom codes.csv -o back.npz --quiet") == 0);
  CHECK((t.out + t.err).empty());
  CHECK(core::median(ious(io::read_shapes(t / "back.npz"), io::read_shapes(t / "film.csv"))) > 0.85);

  t.write("bare.csv", "My codes\n\nZ2;Z1\n0,5;-0,25\n");
  REQUIRE(t.shrom("decode m.shrom bare.csv -o one.npz") == 0);
  CHECK((io::read_shapes(t / "one.npz").points == Model::load(t / "m.shrom").decode({MatrixF{{-0.25F, 0.5F}}}).points));
  REQUIRE(t.shrom("decode m.shrom --grid 4x3 -o grid.csv") == 0);
  CHECK(io::read_shapes(t / "grid.csv").size() == 12);
}

TEST_CASE("bad input is named, and leaves the output as it was", "[commands]") {
  Terminal& t = workbench();
  t.write("nan.csv", "shape,x,y\na,0,0\na,1,0\na,nan,1\n");
  t.write("two.csv", "shape,x,y\na,0,0\na,1,0\na,0,1\nb,0,0\nb,1,1\n");
  t.write("cut.shrom", content_of(t / "m.shrom").substr(0, 5000));
  t.write("z3.csv", "z1,z2,z3\n1,2,3\n");
  const auto [arguments, cause] =
      GENERATE(table<std::string, std::string>({{"fit nan.csv", "nan.csv"},
                                                {"fit two.csv", "too few shapes"},
                                                {"encode m.shrom two.csv", "two.csv: shape b"},
                                                {"encode cut.shrom film.csv", "cut.shrom"},
                                                {"encode c.npz film.csv", "no SHROM model"},
                                                {"decode m.shrom z3.csv", "column z3"},
                                                {"predict m.shrom z3.csv", "no column V1"}}));
  t.write("kept.csv", "precious");
  CHECK(t.shrom(arguments + " -o kept.csv") == 1);
  CHECK_THAT(t.err, mentions(cause));
  CHECK(content_of(t / "kept.csv") == "precious");
}

TEST_CASE("encode can keep an empty row for a shape without area", "[commands]") {
  Terminal& t = workbench();
  t.write("gap.csv", "shape,x,y\nb,0,0\nb,1,1\na,0,0\na,1,0\na,0,1\n");
  REQUIRE(t.shrom("encode m.shrom gap.csv -o gap-codes.csv --keep-going") == 0);
  CHECK_THAT(t.err, mentions("shape b cannot be encoded"));
  REQUIRE(t.shrom("decode m.shrom gap-codes.csv -o gap.npz") == 0);
  const Shapes back = io::read_shapes(t / "gap.npz");
  CHECK(back[0].bodies() == 0);
  CHECK_THAT(area(back[1]), near(0.5, 1e-6));
}

TEST_CASE("bad usage ends with status 2", "[commands]") {
  Terminal t;
  const std::string arguments =
      GENERATE("", "frobnicate", "fit", "fit a.npz", "fit a.npz -o m --dim 0", "fit a.npz -o m --recipe x",
               "fit a.npz -o m --nonsense", "decode m -o o.svg", "interpolate m s -o o.svg");
  INFO(arguments);
  CHECK(t.shrom(arguments) == 2);
  CHECK_THAT(t.err, mentions("Usage"));
}

TEST_CASE("no output replaces an input or another output", "[commands]") {
  Terminal& t = workbench();
  t.write("mine.csv", "precious");
  CHECK(t.shrom(GENERATE("import mine.csv -o x.npz --rejected ./mine.csv", "simulate --parameters mine.csv -o mine.csv",
                         "encode m.shrom film.csv -o mine.csv --features mine.csv")) == 2);
  CHECK(content_of(t / "mine.csv") == "precious");
  CHECK(t.shrom("encode m.shrom film.csv -o codes.npz") == 1);
}

TEST_CASE("options win over the recipe, wherever they stand", "[commands]") {
  Terminal t;
  REQUIRE(t.shrom("fit --dropout 0.25 --recipe paper --help-all") == 0);
  CHECK_THAT(t.out, mentions("[0.25]"));
  CHECK_THAT(t.out, mentions("[160,40,10]"));
}

TEST_CASE("interpolate serves each sequence of a file", "[commands]") {
  Terminal& t = workbench();
  REQUIRE(t.shrom("interpolate m.shrom film.csv --upsample 4 -o fine.npz") == 0);
  CHECK(io::read_shapes(t / "fine.npz").size() == 2 * 33);
  t.write("times.csv", "Time (us)\n55\n5\n");
  REQUIRE(t.shrom("interpolate m.shrom film.csv --times times.csv -o some.npz") == 0);
  CHECK(io::read_shapes(t / "some.npz").time == std::vector<double>{55, 5, 55, 5});
  REQUIRE(t.shrom("interpolate m.shrom film.csv --check held-out --every 2") == 0);
  CHECK_THAT(t.out, mentions("great-circle"));
}

TEST_CASE("predicted outlines keep their rows' labels and sequences, and can be learned from", "[commands]") {
  Terminal& t = workbench();
  std::string table = "class,shot,time,V1,V2,V3,w1,w2,w3,d1,d2\n";
  for (int i = 0; i < 20; ++i) table += text("fast,a,", 10 + i, ",-80,15,-28,30,12,13,5,6\n");
  t.write("rows.csv", table);
  REQUIRE(t.shrom("predict m.shrom rows.csv -o rows.npz") == 0);
  const Shapes shapes = io::read_shapes(t / "rows.npz");
  CHECK(shapes.label == std::vector<std::string>(20, "fast"));
  CHECK(shapes.sequence == std::vector<std::string>(20, "a"));
  REQUIRE(t.shrom("fit rows.npz -o again.shrom --steps 10 --map-effort 0.01") == 0);
  CHECK(t.shrom("predict again.shrom rows.csv -o again.txt") == 0);
  CHECK_THAT(t.err, mentions("points alone"));
}

TEST_CASE("a device that takes no bytes is reported before training", "[commands]") {
  if (!std::filesystem::exists("/dev/full")) return;
  Terminal& t = workbench();
  CHECK(t.shrom("fit c.npz -o /dev/full --steps 1000000000") == 1);
  CHECK_THAT(t.err, mentions("cannot write /dev/full"));
}

TEST_CASE("what design writes, predict and simulate read", "[commands]") {
  Terminal& t = workbench();
  io::write_shapes(t / "target.npz", io::read_shapes(t / "film.csv").select(std::vector<Index>{2}));
  REQUIRE(t.shrom("design m.shrom target.npz -o found.csv --fix time=20 --bound V1=:-70 --count 2 --steps 20") == 0);
  REQUIRE(t.shrom("predict m.shrom found.csv -o predicted.npz") == 0);
  REQUIRE(t.shrom("simulate --parameters found.csv -o real.npz") == 0);
  const Shapes real = io::read_shapes(t / "real.npz");
  CHECK(real.time == std::vector<double>{20, 20});
  CHECK(real.parameters.col(0).maxCoeff() <= -70);
  CHECK(ious(io::read_shapes(t / "predicted.npz"), real, true)[0] > 0.6);
}
