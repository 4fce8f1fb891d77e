#include "io/reading.hpp"
#include "support/samples.hpp"

using namespace shrom;
namespace fs = std::filesystem;

namespace {

/// A triangle of that area.
std::string triangle_text(int size) { return text("0 0\n", size, " 0\n0 2\n\n"); }

geometry::Shapes described_shapes() {
  geometry::Shapes shapes = blobs(1);
  geometry::Shape pair(blob(0, 1));
  pair.add_body(blob(1, 0, {5, 0}));
  shapes.add(pair);
  shapes.add(geometry::Shape());
  shapes.id = {"007", "=b", "c, d"};
  shapes.label = {"groß", "", "x"};
  shapes.sequence = {"1", "1", "2"};
  shapes.time = {0, 0.1, 1e-7};
  shapes.parameter_names = {"V1", "w 2"};
  shapes.parameters = random_matrix(3, 2);
  shapes.notes = {{"who", {"a", "b", "c"}}};
  shapes.pixel_size = 0.25;
  return shapes;
}

}  // namespace

TEST_CASE("shapes and all that describes them come back from .npz and .csv", "[io]") {
  const ScratchFolder folder;
  const geometry::Shapes shapes = described_shapes();
  const fs::path path = folder / GENERATE("s.npz", "s.CSV");
  io::write_shapes(path, shapes);
  const geometry::Shapes back = io::read_shapes(path);
  CHECK(back.points == shapes.points);
  CHECK(back.contour_offsets == shapes.contour_offsets);
  CHECK(back.shape_offsets == shapes.shape_offsets);
  CHECK(std::tie(back.id, back.label, back.sequence) == std::tie(shapes.id, shapes.label, shapes.sequence));
  CHECK(back.time == shapes.time);
  REQUIRE(back.parameter_names == shapes.parameter_names);
  CHECK(back.parameters == shapes.parameters);
  REQUIRE(back.notes.size() == 1);
  CHECK(back.notes[0].values == shapes.notes[0].values);
  CHECK(back.pixel_size == 0.25);
  CHECK(back.source == path.string());
}

TEST_CASE("a pixel size scales points, bounds and axis alike", "[io]") {
  const ScratchFolder folder;
  geometry::Shapes shapes = shapes_in("s.txt", triangle_text(1));
  shapes.frame_bounds = {{0, 1}, {2, 3}};
  shapes.axis = {{1, 0}, {0, 1}};
  io::write_shapes(folder / "s.npz", shapes);
  const geometry::Shapes back = io::read_shapes(folder / "s.npz", {.pixel_size = 3});
  CHECK(areas_of(back) == std::vector{9.0});
  CHECK(back.frame_bounds.value_or(geometry::Box()).high == geometry::Point(6, 9));
  CHECK(back.axis.value_or(geometry::Axis{{0, 0}, {0, 0}}).origin == geometry::Point(3, 0));
}

TEST_CASE("text holds one body a shape, and a refusal leaves the old file", "[io]") {
  const ScratchFolder folder;
  io::write_shapes(folder / "s.txt", blobs(3));
  CHECK_THROWS_WITH(io::write_shapes(folder / "s.txt", described_shapes()), mentions("shape =b has 2 bodies"));
  CHECK(io::read_shapes(folder / "s.txt").points == blobs(3).points);
  CHECK_THROWS_WITH(io::check_shapes_output(folder / "s.xlsx"), mentions(".npz, .csv"));
}

TEST_CASE("an .npz whose arrays disagree is refused, naming the array or shape", "[io]") {
  const ScratchFolder folder;
  const auto reread = [&](const auto& spoil) {
    geometry::Shapes shapes = blobs(2);
    spoil(shapes);
    io::write_shapes(folder / "s.npz", shapes);
    return io::read_shapes(folder / "s.npz");
  };
  CHECK_THROWS_WITH(reread([](auto& s) { s.contour_offsets[1] = 999; }), mentions("array contour_offsets"));
  CHECK_THROWS_WITH(reread([](auto& s) { s.time = {1}; }), mentions("1 entries for 2 shapes"));
  CHECK_THROWS_WITH(reread([](auto& s) { s.points[203].x() = NAN; }), mentions("s.npz: shape 1: point 3"));
}

TEST_CASE("an array holds outlines or images, as its shape says", "[io]") {
  const ScratchFolder folder;
  const auto read = [&](const std::vector<double>& values, const std::vector<Index>& extent) {
    io::write_npy(folder / "a.npy", io::array_bytes<double>(values.data(), extent));
    return io::read_shapes(folder / "a.npy");
  };
  const std::vector<double> points{0, 0, 2, 0, 2, 2, 0, 2, 0, 0, 1, 0, 0, 1, NAN, NAN};
  CHECK(areas_of(read(points, {2, 4, 2})) == std::vector{4.0, 0.5});
  CHECK(areas_of(read(points, {4, 2})) == std::vector{4.0});
  CHECK(areas_of(read(points, {4, 1, 2})) == std::vector{4.0});
  CHECK_THROWS_WITH(read(points, {2, 8}), mentions("(2, 8) is neither"));
  std::vector<double> pages(2 * 36);
  pages[36 + 14] = 1;
  CHECK(areas_of(read(pages, {2, 6, 6})) == std::vector{0.0, 0.5});
  CHECK(read(pages, {2, 6, 6}).time == std::vector{0.0, 1.0});
}

TEST_CASE("a folder is read in natural order, past files without shapes, and says so", "[io]") {
  const ScratchFolder folder;
  fs::create_directory(folder / "more");
  folder.write("f10.txt", triangle_text(10));
  folder.write("f2.txt", triangle_text(2) + triangle_text(3));
  folder.write("more/f2.txt", triangle_text(4));
  folder.write(".f1.txt", triangle_text(1));
  folder.write("README.txt", "Drops, as seen\non 3 May, 2 of them, \"large\n");
  folder.write("notes.docx", "PK");
  folder.write("side.csv", "file,V\nf2,1\n");
  std::string notices;
  const geometry::Shapes shapes = io::read_shapes(folder.path(), noting(notices));
  CHECK(areas_of(shapes) == std::vector{2.0, 3.0, 10.0, 4.0});
  CHECK(shapes.id == Names{"f2:0", "f2:1", "f10", "more/f2"});
  CHECK_THAT(notices, mentions("README.txt") && mentions("notes.docx") && mentions("side.csv"));
  CHECK(io::read_shapes(std::vector{folder.path(), folder / "f10.txt"}).size() == 4);
  io::FileGuard guard("test");
  guard.will_write(folder / "f10.txt");
  CHECK_THROWS_WITH(io::read_shapes(folder.path(), {.guard = &guard}), mentions("would replace"));

  folder.write("f3.txt", "0 0\n1 0\n0 one\n");
  CHECK_THROWS_WITH(io::read_shapes(folder.path()),
                    mentions("f3.txt: shape 0, line 3") && mentions("option `skip-broken"));
  io::ReadOptions skipping = noting(notices);
  skipping.skip_broken = true;
  CHECK(io::read_shapes(folder.path(), skipping).id == shapes.id);
  CHECK_THAT(notices, mentions("skipped " + (folder / "f3.txt").string()));
}

TEST_CASE("the recordings of several files stay apart", "[io]") {
  const ScratchFolder folder;
  for (const char* name : {"a.npz", "b.npz"}) io::write_shapes(folder / name, described_shapes());
  const geometry::Shapes shapes = io::read_shapes(folder.path(), {.split_bodies = true});
  CHECK(shapes.id == Names{"a:007:0", "a:=b:0", "a:=b:1", "b:007:0", "b:=b:0", "b:=b:1"});
  CHECK(shapes.sequence == Names{"a:1", "a:1", "a:1", "b:1", "b:1", "b:1"});
  CHECK(shapes.parameters.row(5) == described_shapes().parameters.row(1));
}

TEST_CASE("a pattern takes attributes from the names of files and folders", "[io]") {
  const ScratchFolder folder;
  fs::create_directory(folder / "sea-snake-3");
  folder.write("sea-snake-3/run_V1--86_V2-12_w-3_t0.5.txt", triangle_text(1));
  const geometry::Shapes shapes =
      io::read_shapes(folder.path(), {.pattern = "{label}-{shot}/run_V1-{V1}_V2-{V2}_*_t{time}"});
  CHECK(shapes.label == Names{"sea-snake"});
  CHECK(shapes.sequence == Names{"3"});
  CHECK(shapes.time == std::vector{0.5});
  CHECK(shapes.parameters == Matrix{{-86, 12}});
  CHECK_THROWS_WITH(io::read_shapes(folder.path(), {.pattern = "image-{n}"}), mentions("does not match"));
  CHECK_THROWS_WITH(io::read_shapes(folder.path(), {.pattern = "{n"}), mentions("braces"));
}

TEST_CASE("side files are matched by name, or else by order", "[io]") {
  const ScratchFolder folder;
  const std::vector files{folder.write("a.txt", triangle_text(1)), folder.write("b.txt", triangle_text(2))};
  const auto with = [&](const std::string& content, const std::string& name = "") {
    return io::read_shapes(files, {.tables = {{folder.write("dose.csv", content), name}}});
  };
  const geometry::Shapes named = with("File;Class;V\nC:\\run\\B.png;big;2,5\nother;x;0\na;small;1\n");
  CHECK(named.label == Names{"small", "big"});
  CHECK(named.parameters == Matrix{{1}, {2.5}});
  CHECK(with("t,V\n5,1\n6,2\n").time == std::vector{5.0, 6.0});
  CHECK(with("big cell\nsmall cell\n").label == Names{"big cell", "small cell"});
  CHECK(with("time\n5\n6\n").time == std::vector{5.0, 6.0});
  CHECK(with("0,5\n1,5\n").parameters == Matrix{{0.5}, {1.5}});
  CHECK(with("5\n6\n").parameter_names == Names{"dose"});
  CHECK(with("5\n6\n", "label").label == Names{"5", "6"});
  CHECK(with("cell, round\ncell, long\n", "label").label == Names{"cell, round", "cell, long"});
  CHECK(with("class, A\n\nclass, B, C\n", "label").label == Names{"class, A", "class, B, C"});
  CHECK(with("shape,kind\nb,big\n", "label").label == Names{"", "big"});
  CHECK(with("shape,V,,\na,1,,\nb,2,,\n").parameters == Matrix{{1}, {2}});
  CHECK(with("file,kind\nb,big\na,small\n", "label").label == Names{"small", "big"});
  CHECK(with("V,W\n1,2\n3,4\n", "W").parameters == Matrix{{2}, {4}});
  CHECK_THROWS_WITH(with("file,V,W\na,1,2\nb,3,4\n", "U"), mentions("without a column \"U\""));

  CHECK_THROWS_WITH(with("5\n6\n7\n"), mentions("dose.csv: it has 3 values for 2 shapes"));
  CHECK_THROWS_WITH(with("id,V\na,1\na,2\n"), mentions("several rows for shape a"));
  CHECK_THROWS_WITH(with("id,V\np,1\nq,2\n"), mentions("none of its rows"));
  CHECK_THROWS_WITH(with("V,W\n1.5,1\n2.5 V,1\n3.5,1\n"), mentions("3 rows"));
  CHECK_THROWS_WITH(shapes_in("s.txt", triangle_text(1) + triangle_text(2),
                              {.tables = {{folder.write("from1.csv", "shape,V\n1,5\n2,6\n")}}}),
                    mentions("counted from 0"));
}

TEST_CASE("without a decoder, the error names the package to install", "[io]") {
  for (const auto& [file, package] : {std::pair("bits.png", "libpng"),
                                      {"colour.jpg", "libjpeg"},
                                      {"bits.tif", "libtiff"},
                                      {"bits.bmp", "libstb"},
                                      {"frames.hdf5", "libhdf5"},
                                      {"deflated.npz", "zlib"}}) {
    CHECK_THROWS_WITH(io::read_shapes(fs::path(SHROM_TESTS_DIR "/data/formats") / file), mentions(package));
  }
}
