#include "formats/formats.hpp"
#include "io/reading.hpp"
#include "support/films.hpp"
#include "support/program.hpp"

using namespace shrom;

namespace {

std::filesystem::path video_named(const std::string& name) {
  return std::filesystem::path(SHROM_TESTS_DIR) / "data/formats" / name;
}

io::ReadOptions with_decoders() { return {.decoders = formats::decoders()}; }

}  // namespace

TEST_CASE("each kind of video gives its frames in order, at their own depth", "[video]") {
  const std::string name =
      GENERATE("block.mp4", "block.avi", "block.gif", "block.png", "deep.mov", "deep.mkv", "deep.cine");
  INFO(name);
  CHECK_THROWS_WITH(io::read_shapes(video_named(name)), mentions("install libavformat-dev"));
  if (!formats::decoders().video) return;
  const geometry::Shapes film = io::read_shapes(video_named(name), with_decoders());
  REQUIRE(film.size() == (name == "deep.cine" ? 3 : 12));
  for (Index k = 0; k < film.size(); ++k) {
    CHECK(film.time[k] == k);
    CHECK((centroid(film[k]) - geometry::Point(11.5 + 3 * k, 24.5)).norm() < 0.2);
    CHECK_THAT(area(film[k]), near(160, 16));
  }
  if (!name.starts_with("deep")) return;
  formats::decoders().video(video_named(name), [](const geometry::Image& frame) {
    CHECK(frame.minCoeff() == 1000);
    CHECK(frame.maxCoeff() == 1100);
  });
}

TEST_CASE("a video that is cut anywhere is refused, with the frame", "[video]") {
  if (!formats::decoders().video) return;
  const std::string name =
      GENERATE("block.mp4", "block.avi", "block.gif", "block.png", "deep.mov", "deep.mkv", "deep.cine");
  const std::string bytes = content_of(video_named(name));
  // Behind the last frame comes an index, which is no loss.
  for (std::size_t size = 100; size < bytes.size() * 9 / 10; size += bytes.size() / 23) {
    INFO(name << " at " << size << " of " << bytes.size());
    CHECK_THROWS_WITH(shapes_in(name, bytes.substr(0, size), with_decoders()),
                      mentions(name + ": the video is cut or damaged") && mentions("frame "));
  }
}

TEST_CASE("a playlist under a video's name does not open the files that it lists", "[video]") {
  if (!formats::decoders().video) return;
  const ScratchFolder folder;
  folder.write("other.avi", content_of(video_named("block.avi")));
  for (const char* list : {"ffconcat version 1.0\nfile other.avi\n",
                           "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.avi\n#EXT-X-ENDLIST\n"}) {
    CHECK_THROWS_WITH(io::read_shapes(folder.write("list.avi", list), with_decoders()), mentions("is no MP4"));
  }
  CHECK(io::read_shapes(folder.write("concat:a|b %d.avi", content_of(folder / "other.avi")), with_decoders()).size() ==
        12);
}

TEST_CASE("a folder of frames is a film like a stack, and its contacts outlive a file and interpolation", "[video]") {
  Terminal folder;
  io::make_folder(folder / "frames");
  for (int k = 0; k < 8; ++k) {
    const Region floor = square_region({-9, 99.5}, {999, 999});
    io::write_npy(folder / text("frames/f", k, ".npy"), photograph_of({floor, round_region({40 + 9 * k, 90}, 20)}, k));
  }
  REQUIRE(folder.shrom("interpolate frames --frame-rate 1000 --upsample 2 -o slow.npz --animation slow.svg") == 0);
  CHECK_THAT(folder.err, mentions("camera frames of one scene"));
  const geometry::Shapes slow = io::read_shapes(folder / "slow.npz");
  REQUIRE(slow.size() == 15);
  for (Index i = 0; i < slow.size(); ++i) {
    CHECK_THAT(slow.time[i], near(0.0005 * i, 1e-12));
    CHECK_THAT(centroid(slow[i]).x(), near(40 + 4.5 * i, 0.3));
    CHECK_THAT(geometry::bounds(slow[i].all_points()).high.y(), near(99.5, 0.7));
    const geometry::OutlineView outline = slow[i].body(0);
    double wetted = 0.0;
    for (std::size_t p = 0; p < outline.size(); ++p)
      wetted += slow[i].contact_of(0)[p] * (outline[(p + 1) % outline.size()] - outline[p]).norm();
    CHECK_THAT(wetted, near(2 * std::sqrt(20 * 20 - 9.5 * 9.5), 4));
  }
  CHECK(folder.shrom("import slow.npz --frame-rate 1000 -o again.npz") == 1);
  REQUIRE(folder.shrom("interpolate frames --check held-out --every 2") == 0);
  CHECK_THAT(folder.out, mentions("plain"));
}

TEST_CASE("a single frame gives the drop on a nozzle or floor, or says that it cannot", "[video]") {
  const Region apparatus = GENERATE(square_region({65, -9}, {95, 45}), square_region({-9, -9}, {999, 45}),
                                    square_region({-9, 70}, {999, 999}));
  const ScratchFolder folder;
  io::write_npy(folder / "one.npy",
                photograph_of({apparatus, round_region({80, 55}, 20), round_region({130, 56}, 6)}, 0));
  std::string notices;
  const geometry::Shapes shapes = io::read_shapes(folder / "one.npy", noting(notices));
  CHECK((area(shapes[0]) > 800 || notices.find("cannot be told apart") != std::string::npos));
}
