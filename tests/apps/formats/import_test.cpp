#include "formats/formats.hpp"
#include "io/reading.hpp"
#include "support/program.hpp"

using namespace shrom;

namespace {

/// A folder to run `shrom import` in.
struct Importer : Terminal {
  /// Returns the exit status.
  int run(const std::string& arguments) {
    const int status = shrom("import " + arguments);
    said = out + err;
    return status;
  }

  geometry::Shapes imported(const std::string& arguments) {
    const int status = run(arguments + " -o out.npz");
    INFO(said);
    REQUIRE(status == 0);
    return io::read_shapes(*this / "out.npz");
  }

  std::string said;
};

}  // namespace

TEST_CASE("import joins a folder, its names and its side files", "[formats]") {
  Importer folder;
  folder.write("drop-V7.txt", "0 0\n4 0\n0 2\n");
  folder.write("drop-V10.txt", "0 0\n6 0\n0 2\n");
  folder.write("kinds.txt", "1\n2\n");
  folder.write("side.csv", "file;time\ndrop-V10.txt;1,250\ndrop-V7.txt;2,500\n");
  const std::string arguments = ". --pattern 'drop-V{V}' --table label=kinds.txt --table side.csv --decimal comma";
  for (int round = 0; round < 2; ++round) {  // The first round's output lies in the folder during the second.
    const geometry::Shapes shapes = folder.imported(arguments);
    CHECK(areas_of(shapes) == std::vector{4.0, 6.0});
    CHECK(shapes.parameters == Matrix{{7}, {10}});
    CHECK(shapes.label == Names{"1", "2"});
    CHECK(shapes.time == std::vector{2.5, 1.25});
  }

  folder.write("drop-V8.txt", "0 0\n5 0\n0");
  const std::string before = content_of(folder / "out.npz");
  CHECK(folder.run(arguments + " -o out.npz") == 1);
  CHECK_THAT(folder.said, mentions("drop-V8.txt"));
  CHECK(content_of(folder / "out.npz") == before);
  CHECK(folder.imported(arguments + " --skip-broken").size() == 2);
  CHECK(folder.run(arguments + " -o side.csv") == 2);
}

TEST_CASE("import takes the options for tables and images", "[formats]") {
  Importer folder;
  folder.write("points.txt", "9|0|0\n8|4|0\n7|0|2\n");
  CHECK(areas_of(folder.imported("points.txt --columns ,x,y --separator bar")) == std::vector{4.0});

  MatrixF mask = MatrixF::Zero(40, 60);
  mask.block(5, 5, 10, 10).setOnes();
  mask.block(20, 30, 10, 20).setOnes();
  mask.block(0, 40, 8, 8).setOnes();
  io::write_npy(folder / "mask.npy", mask);
  CHECK(areas_of(folder.imported("mask.npy")) == std::vector{299.0});
  CHECK_THAT(folder.said, mentions("left out at the border (see --border): 1"));
  CHECK(areas_of(folder.imported("mask.npy --split-bodies --border keep --screen off")) ==
        std::vector{63.5, 99.5, 199.5});
  CHECK(areas_of(folder.imported("mask.npy --min-area 150 --pixel-size 2")) == std::vector{798.0});
  CHECK(areas_of(folder.imported("mask.npy --crop 0,0,20,20 --polarity bright")) == std::vector{99.5});
  CHECK(areas_of(folder.imported("mask.npy --level 0.9"))[0] < 270);
  CHECK(folder.run("mask.npy --image-kind frame --sharpness 0.9 -o out.npz") == 1);
  CHECK(folder.run("mask.npy --crop 1,2,3 -o out.npz") == 2);

  const io::ImageDecoder decode = formats::decoders().png;
  CHECK(folder.run("mask.npy --overlay seen -o out.npz") == (decode ? 0 : 1));
  if (!decode) return;
  decode(folder / "seen/mask.overlay.png", [](const geometry::Image& overlay) {
    CHECK_THAT(overlay(5, 10), near(0.587 * 230 + 0.114 * 90, 0.01));               // Green.
    CHECK_THAT(overlay(0, 44), near(0.299 * 255 + 0.587 * 40 + 0.114 * 60, 0.01));  // Red.
  });
}
