#include "formats/formats.hpp"
#include "io/reading.hpp"

using namespace shrom;

namespace {

const std::filesystem::path samples = SHROM_TESTS_DIR "/data/formats";

/// Whether the decoder finds the block of tests/data/formats/make.py in each file, with the given grey value, and
/// refuses each file when it is cut in half.
void check_decoder(const io::ImageDecoder& decode, std::initializer_list<std::pair<const char*, float>> files) {
  if (!decode) return;
  for (const auto& [name, grey] : files) {
    INFO(name);
    geometry::Image expected = geometry::Image::Zero(30, 40);
    expected.block(8, 5, 10, 20).setConstant(grey);
    geometry::Image page;
    decode(samples / name, [&](const geometry::Image& image) { page = image; });
    REQUIRE(page.size() == expected.size());
    CHECK((page - expected).cwiseAbs().maxCoeff() <= (io::extension_of(name) == ".jpg" ? 12 : 0));

    const io::ReadOptions options{.decoders = formats::decoders()};
    CHECK_THAT(areas_of(io::read_shapes(samples / name, options)).at(0), near(199.5, 1));
    const std::string bytes = content_of(samples / name);
    CHECK_THROWS_WITH(shapes_in(name, bytes.substr(0, bytes.size() / 2), options), mentions(name));
  }
}

}  // namespace

TEST_CASE("images from other programs are decoded exactly, and refused when truncated", "[formats]") {
  const io::Decoders decoders = formats::decoders();
  check_decoder(decoders.png, {{"bits.png", 1}, {"deep.png", 513}, {"palette.png", 255}, {"cutout.png", 255}});
  check_decoder(decoders.jpeg, {{"colour.jpg", 255}});
  check_decoder(decoders.tiff, {{"bits.tif", 1}, {"tiles.tif", 513}, {"colour.tif", 255}});
  check_decoder(decoders.bitmap, {{"bits.bmp", 255}, {"deep.pgm", 513}});
  CHECK_THROWS_WITH(shapes_in("empty.png", "", {.decoders = decoders}), mentions("the file is empty"));
}

#ifdef SHROM_WITH_STB
TEST_CASE("an image past the limit is refused from its header", "[formats]") {
  CHECK_THROWS_WITH(shapes_in("huge.pgm", "P5 90000 90000 255\nxx", {.decoders = formats::decoders()}),
                    mentions("limit"));
}
#endif

#ifdef SHROM_WITH_TIFF
TEST_CASE("a stack of labels gives a shape for each label and time, and tracks where labels stay", "[formats]") {
  const geometry::Shapes shapes = io::read_shapes(samples / "labels.tif", {.decoders = formats::decoders()});
  CHECK(areas_of(shapes) == std::vector(4, 99.5));
  CHECK(shapes.id == Names{"0:3", "0:700", "1:3", "1:700"});
  CHECK(shapes.time == std::vector<double>{0, 0, 1, 1});
  CHECK(shapes.sequence == Names{"3", "700", "3", "700"});
}
#endif

#ifdef SHROM_WITH_ZLIB
TEST_CASE("a deflated archive is read", "[formats]") {
  const geometry::Shapes shapes = io::read_shapes(samples / "deflated.npz", {.decoders = formats::decoders()});
  CHECK(areas_of(shapes) == std::vector{6.0});
  CHECK(shapes.axis);
}
#endif

#ifdef SHROM_WITH_HDF5
TEST_CASE("HDF5 groups are frames in natural order, with their parameters", "[formats]") {
  const io::ReadOptions options{.decoders = formats::decoders()};
  const geometry::Shapes shapes = io::read_shapes(samples / "frames.hdf5", options);
  CHECK(shapes.id == Names{"image_2", "image_3", "image_10"});
  CHECK(areas_of(shapes) == std::vector{6.0, 0.0, 12.0});
  REQUIRE(shapes.parameter_names == Names{"V1", "w1", "d1"});
  CHECK(shapes.parameters == Matrix{{-2, 20, 5}, {-3, 20, 5}, {-10, 20, 5}});
  CHECK(shapes.pixel_size == 1);
  CHECK_THROWS_WITH(shapes_in("cut.h5", content_of(samples / "frames.hdf5").substr(0, 3000), options),
                    mentions("truncated"));
}
#endif
