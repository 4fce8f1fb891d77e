#include <shrom/io/npy.hpp>

#include "io/reading.hpp"
#include "support/profiles.hpp"

namespace solver_runs_test {

using namespace shrom;
using namespace shrom::geometry;

constexpr double pi = std::numbers::pi;

io::ReadOptions reading_with(const std::string& settings) {
  io::ReadOptions options;
  set_options(options_of(options), settings);
  return options;
}

/// The runs 001, 002 and 003, of two frames each.
struct ThreeRuns : ScratchFolder {
  ThreeRuns() {
    for (const std::string run : {"runs/001", "runs/002", "runs/003"}) {
      create_directories(*this / run);
      for (const char* name : {"/facets-0", "/facets-0.5"}) write(run + name, facet_text({arc_of({0, 0}, 1, 0, 180)}));
    }
  }

  [[nodiscard]] Shapes with_table(const std::string& table) const {
    io::ReadOptions options = reading_with("pattern={sequence}/facets-{time} axis=y=0");
    options.tables = {{write("runs.csv", table)}};
    return io::read_shapes(*this / "runs", options);
  }
};

TEST_CASE("a table with a row for each run is joined by whatever column names the runs", "[solver]") {
  const std::string table = GENERATE("We,Case No.\n30,3\n10,1\n20,2\n", "We,id\n30,3\n10,1\n20,2\n",
                                     "We,tag\n30,003\n10,001\n40,004\n20,002\n",  // A run that was not made.
                                     "We,n,tag\n30,1,003\n10,2,001\n20,3,002\n",  // Beside a count of the rows.
                                     "We,n,run\n30,1,3\n10,2,1\n20,3,2\n",        // Told by its heading.
                                     "We,where\n30,runs/003/\n10,runs/001/\n20,runs/002/\n",
                                     "We,run\n30,3\n10,1\n20,2\n40,4\n50,5\n60,6\n",  // As many rows as frames.
                                     "We,run,time,series\n10,1,99,a\n20,2,98,a\n30,3,97,a\n");
  INFO(table);
  const Shapes shapes = ThreeRuns().with_table(table);
  REQUIRE(shapes.parameter_names.at(0) == "We");
  CHECK(shapes.parameters.col(0).transpose() == Row{{10, 10, 20, 20, 30, 30}});
  CHECK(shapes.time == std::vector{0.0, 0.5, 0.0, 0.5, 0.0, 0.5});
  CHECK(shapes.sequences().size() == 3);
}

TEST_CASE("a run without a row has no parameters, and a key in doubt is refused", "[solver]") {
  const ThreeRuns runs;
  const Shapes shapes = runs.with_table("run,We\n3,30\n");
  CHECK(std::isnan(shapes.parameters(0, 0)));
  CHECK(shapes.parameters(5, 0) == 30);
  CHECK(runs.with_table("n,We\n1,6\n2,5\n3,4\n4,9\n5,8\n6,7\n").parameters(1, 1) == 5);  // A row for each frame.
  CHECK_THROWS_WITH(runs.with_table("a,b\n1,3\n2,1\n3,2\n"), mentions("could both name"));
  CHECK_THROWS_WITH(runs.with_table("run,We\n1,10\n1,11\n2,20\n3,30\n"), mentions("several rows for sequence 001"));
  CHECK_THROWS_WITH(runs.with_table("run,We\na,1\nb,2\nc,3\n"), mentions("no column that names"));
}

TEST_CASE("a folder that mostly holds no shapes fails, unless that is allowed", "[solver]") {
  const ScratchFolder folder;
  folder.write("drop", facet_text({arc_of({0, 0}, 1, 0, 360)}));
  for (int k = 0; k < 8; ++k) folder.write(text("cap-", k), facet_text({arc_of({0, -0.5}, 1, 30, 150)}));
  CHECK_THROWS_WITH(io::read_shapes(folder.path()), mentions("most files hold no shapes: 8 of 9"));
  CHECK(io::read_shapes(folder.path(), reading_with("skip-broken=on")).size() == 1);
  CHECK(io::read_shapes(folder.path(), reading_with("wall=y=0")).size() == 9);
}

TEST_CASE("a half profile is mirrored without options, with a notice", "[solver]") {
  std::string notices;
  CHECK_THAT(area(shapes_in("f", facet_text({arc_of({0, 0}, 1, 0, 180)}), noting(notices))[0]), near(pi, 1e-3));
  CHECK_THAT(notices, mentions("mirrored about y=0"));
}

TEST_CASE("a quarter of a field is made whole, from cells or from nodes", "[solver]") {
  const ScratchFolder folder;
  Matrix fractions(40, 50);
  Matrix distances(40, 50);
  for (Index y = 0; y < 40; ++y) {
    for (Index x = 0; x < 50; ++x) {
      fractions(y, x) = std::clamp(30.5 - std::hypot(x + 0.5, y + 0.5), 0.0, 1.0);
      distances(y, x) = std::hypot(x, y) - 30;
    }
  }
  io::write_npy(folder / "fractions.npy", MatrixView(fractions));
  io::write_npy(folder / "distances.npy", MatrixView(distances));
  const auto area_in = [&](const char* name, const std::string& settings) {
    return area(io::read_shapes(folder / name, reading_with(settings))[0]) / pi;
  };
  CHECK_THAT(area_in("fractions.npy", "axis=y=0 mirror=x=0"), near(900, 2));
  CHECK_THAT(area_in("distances.npy", "axis=y=0 mirror=x=0"), near(900, 2));
  CHECK_THAT(area_in("fractions.npy", "axis=y=0 wall=x=0 pixel-size=0.1"), near(4.5, 0.01));
  CHECK_THAT(area_in("fractions.npy", "axis=y=1 wall=x=2 field-box=2,1,7,5"), near(4.5, 0.01));
}

TEST_CASE("a stack of bytes is read page by page, in either order of storage", "[solver]") {
  const bool is_fortran = GENERATE(false, true);
  const std::string header =
      text("{'descr': '|u1', 'fortran_order': ", is_fortran ? "True" : "False", ", 'shape': (2, 12, 16), }\n");
  std::string pixels(std::size_t{2} * 12 * 16, '\0');
  for (int page = 0; page < 2; ++page) {
    for (int y = 2; y < 9; ++y) {
      for (int x = 2; x < 9 + 3 * page; ++x)
        pixels[is_fortran ? page + 2 * (y + 12 * x) : x + 16 * (y + 12 * page)] = '\xff';
    }
  }
  const std::string start = std::string("\x93NUMPY\x01\0", 8) + static_cast<char>(header.size()) + '\0';
  CHECK(areas_of(shapes_in("masks.npy", start + header + pixels)) == std::vector{48.5, 69.5});  // Less the corners.
}

TEST_CASE("CSV and npz files keep the axis, mirrors, walls and units", "[solver]") {
  const Shapes shapes = shapes_in("f", facet_text({arc_of({3, 0.5}, 1, 90, 180)}),
                                  reading_with("axis=y=0.5 mirror=x=0 wall=x=3 length-unit=µm time-unit=ms"));
  const ScratchFolder folder;
  const auto path = folder / GENERATE("a.csv", "a.npz");
  io::write_shapes(path, shapes);
  const Shapes back = io::read_shapes(path);
  CHECK(back.axis == parse_line("y=0.5"));
  CHECK(spell_lines(back.mirrors) == "x=0");
  CHECK(spell_lines(back.walls) == "x=3&x=-3");
  CHECK(back.length_unit == "µm");
  CHECK(back.time_unit == "ms");
  CHECK(back.notes.empty());
  CHECK_THAT(area(back[0]), near(pi, 1e-3));
}

}  // namespace solver_runs_test
