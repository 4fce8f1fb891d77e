#include "formats/formats.hpp"
#include "io/reading.hpp"

using namespace shrom;

namespace {

geometry::Shapes read_real(const std::filesystem::path& path) {
  return io::read_shapes(path, {.decoders = formats::decoders()});
}

/// Compares the shapes of a folder with the body counts and areas in its expected.csv.
void check_against_expected(const std::string& name, Index count, double tolerance) {
  const auto folder = real_data(name);
  if (!folder) return;
  const geometry::Shapes shapes =
      io::read_shapes(*folder, {.tables = {{*folder / "expected.csv"}}, .decoders = formats::decoders()});
  REQUIRE(shapes.size() == count);
  for (Index i = 0; i < count; ++i) {
    INFO(shapes.name(i));
    CHECK(shapes[i].bodies() == shapes.parameters(i, 0));
    CHECK_THAT(area(shapes[i]) / shapes.parameters(i, 1), near(1, tolerance));
  }
}

}  // namespace

TEST_CASE("real frames and facets have the expected bodies and areas", "[formats]") {
  check_against_expected("facets", 11, 0.01);
  if (formats::decoders().jpeg) check_against_expected("inkjet-frames", 14, 0.05);
}

TEST_CASE("each real set loads without options", "[formats]") {
  const io::Decoders has = formats::decoders();
  const std::tuple<const char*, Index, bool> sets[] = {{"cells", 650, true},
                                                       {"airfoils", 2194, true},
                                                       {"wkt", 30, true},
                                                       {"bubbles", 18693, bool(has.inflate)},
                                                       {"mpeg7", 1400, bool(has.png)},
                                                       {"label-masks", 3271, bool(has.tiff)},
                                                       {"inkjet-hdf5", 24, bool(has.hdf5)}};
  for (const auto& [name, count, readable] : sets) {
    INFO(name);
    if (const auto folder = real_data(name); folder && readable) CHECK(read_real(*folder).size() == count);
  }
}
