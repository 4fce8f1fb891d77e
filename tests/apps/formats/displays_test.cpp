// The files of tests/data/formats/make_displays.py.

#include "formats/formats.hpp"
#include "io/reading.hpp"

namespace {

[[maybe_unused]] shrom::geometry::Shapes displayed(const std::string& name) {
  return shrom::io::read_shapes(SHROM_TESTS_DIR "/data/formats/displays/" + name,
                                {.decoders = shrom::formats::decoders()});
}

}  // namespace

#if defined(SHROM_WITH_PNG) && defined(SHROM_WITH_JPEG) && defined(SHROM_WITH_TIFF)
TEST_CASE("labels are their numbers, however they are shown", "[formats]") {
  const auto shapes = displayed(GENERATE("labels-palette.png", "labels-inverted.tif"));
  CHECK(shapes.id == Names{"1", "2"});
  CHECK(areas_of(shapes) == std::vector{99.5, 99.5});
}

TEST_CASE("transparency, oblong pixels, packed bits and JPEG's noise leave a block as it is", "[formats]") {
  for (const char* name : {"block-with-clear-spot.png", "block-oblong.png", "block-oblong.jpg", "block-oblong.tif",
                           "block-twelve-bits.tif", "block-noisy.png"}) {
    INFO(name);
    const auto shapes = displayed(name);
    REQUIRE(shapes.size() == 1);
    CHECK((shrom::geometry::bounds(shapes.points).size() - shrom::geometry::Point(20, 10)).norm() < 1);
  }
}

TEST_CASE("channels and slices are not taken for times, nor one page for all", "[formats]") {
  CHECK_THROWS_WITH(displayed("channels.ome.tif"), mentions("3 times of 2 channels"));
  CHECK_THROWS_WITH(displayed("slices.tif"), mentions("2 slices"));
  CHECK_THROWS_WITH(displayed("samples.tif"), mentions("2 channels"));
  CHECK_THROWS_WITH(displayed("one-directory.tif"), mentions("only 1 of its 2 pages"));
}
#endif

#ifdef SHROM_WITH_HDF5
TEST_CASE("sound HDF5 is read whole, or refused for its true cause", "[formats]") {
  const auto shapes = displayed("user-block.h5");
  CHECK(areas_of(shapes) == std::vector{81.0, 81.0});
  CHECK(shapes.label == Names{"wet", "wet"});
  CHECK_THROWS_WITH(displayed("linked.h5"), mentions("link into the file"));
  CHECK_THROWS_WITH(displayed("stacked.h5"), mentions("(3, 4, 2)"));
  CHECK_THROWS_WITH(displayed("filtered.h5"), mentions("filter"));
  std::string bytes = content_of(SHROM_TESTS_DIR "/data/formats/displays/stacked.h5");
  bytes[8] = 9;  // The version of the superblock.
  CHECK_THROWS_WITH(shapes_in("new.h5", bytes, {.decoders = shrom::formats::decoders()}), mentions("newer version"));
}
#endif
