#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry/tracking.hpp>
#include <shrom/measurement.hpp>

#include "formats/formats.hpp"
#include "io/reading.hpp"

#include <map>

using namespace shrom;

namespace {

geometry::Shapes read_real(const std::filesystem::path& path, std::vector<io::SideFile> tables = {}) {
  const io::Decoders has = formats::decoders();
  skip_unless(has.inflate && has.png && has.jpeg && has.tiff && has.hdf5 && has.video, "all optional libraries");
  return io::read_shapes(path, {.tables = std::move(tables), .decoders = has});
}

/// Compares the shapes of a folder with the body counts and areas in its expected.csv.
void check_against_expected(const std::string& name, Index count, double tolerance) {
  const auto folder = real_data(name);
  const geometry::Shapes shapes = read_real(folder, {{folder / "expected.csv"}});
  REQUIRE(shapes.size() == count);
  for (Index i = 0; i < count; ++i) {
    INFO(shapes.name(i));
    CHECK(shapes[i].bodies() == shapes.parameters(i, 0));
    CHECK_THAT(area(shapes[i]) / shapes.parameters(i, 1), near(1, tolerance));
  }
}

/// Puts the cells of each data set and time into one frame, and returns the share of true links that tracking finds.
double share_of_cell_links(const geometry::Shapes& cells, Index every) {
  std::map<std::string, std::map<double, std::vector<Index>>> sets;
  for (Index i = 0; i < cells.size(); ++i) sets[cells.label[i]][cells.time[i]].push_back(i);
  double links = 0;
  double found = 0;
  for (const auto& [name, times] : sets) {
    geometry::Shapes film;
    std::vector<std::vector<Index>> members;
    for (Index k = 0; const auto& [time, present] : times) {
      if (k++ % every != 0) continue;
      geometry::Shape frame;
      for (const Index i : present) frame.add_bodies(cells[i]);
      film.add(frame);
      members.push_back(present);
    }
    std::map<std::string, geometry::Body> latest;
    for (const geometry::Body& body : track(film, film.sequences()[0]).bodies) {
      const auto [entry, is_new] = latest.try_emplace(cells.sequence[members[body.frame][body.contours.outline]], body);
      if (!is_new && entry->second.frame + 1 == body.frame) {
        ++links;
        found += entry->second.track == body.track ? 1 : 0;
      }
      entry->second = body;
    }
  }
  return found / links;
}

}  // namespace

TEST_CASE("real cells are linked better than by an optimal assignment of their centroids", "[.real]") {
  const auto file = real_data("tracked-cells/cells.npz");
  const geometry::Shapes cells = read_real(file);
  CHECK(share_of_cell_links(cells, 1) >= 0.998);
  CHECK(share_of_cell_links(cells, 4) >= 0.99);
}

TEST_CASE("real videos agree with their reference outlines, and a liquid bridge breaks once", "[.real]") {
  const auto folder = real_data("films");
  for (const std::filesystem::path name : {"pinch-off.mp4", "three-rebounds.mp4", "drop-on-drop.avi"}) {
    const geometry::Shapes film = read_real(folder / name);
    const geometry::Shapes reference = read_real((folder / name).replace_extension(".npz"));
    Index agreeing = 0;
    for (Index i = 0; i < reference.size(); ++i)
      agreeing += iou(film[Index(reference.time[i])], reference[i]) > 0.85 ? 1 : 0;
    INFO(name);
    CHECK(agreeing >= 0.9 * reference.size());
    if (name == "three-rebounds.mp4") CHECK(film[0].bodies() == 3);  // It has a caption that fades.
  }
  const geometry::Shapes bridge = read_real(folder / "liquid-bridge.mp4");
  for (Index i = 0; i < bridge.size(); ++i) {
    if (i < 231 || i > 238) CHECK(bridge[i].bodies() == (i < 231 ? 1 : 2));
  }
}

TEST_CASE("a real drop pinches off, takes up its satellite, and bounces off the floor that reflects it", "[.real]") {
  const auto file = real_data("films/pinch-off.mp4");
  const auto count = [](const io::Columns& events, const std::string& kind, double from, double to) {
    Index found = 0;
    for (Index row = 0; row < events.rows(); ++row) {
      const bool is_within = events.numbers("time_before")[row] >= from && events.numbers("time_after")[row] <= to;
      found += is_within && events.texts("event")[row] == kind ? 1 : 0;
    }
    return found;
  };
  const io::Columns events = measure(read_real(file)).events;
  CHECK(count(events, "split", 31, 32) == 1);
  CHECK(count(events, "merge", 42, 43) == 1);

  io::ReadOptions options{.decoders = formats::decoders()};
  options.domain.walls = geometry::parse_lines("y=449");
  const io::Columns above_floor = measure(io::read_shapes(file, options)).events;
  CHECK(count(above_floor, "split", 43, 353) + count(above_floor, "merge", 43, 353) == 0);
  CHECK(count(above_floor, "attach", 228, 231) == 1);
  CHECK(count(above_floor, "detach", 246, 249) == 1);
}

TEST_CASE("real frames and facets have the expected bodies and areas", "[.real]") {
  check_against_expected("facets", 11, 0.01);
  check_against_expected("inkjet-frames", 14, 0.05);
}

TEST_CASE("each real set loads without options", "[.real]") {
  const std::pair<const char*, Index> sets[] = {{"cells", 650},     {"airfoils", 2194}, {"wkt", 30},
                                                {"bubbles", 18693}, {"mpeg7", 1400},    {"label-masks", 3271},
                                                {"inkjet-hdf5", 24}};
  for (const auto& [name, count] : sets) {
    INFO(name);
    CHECK(read_real(real_data(name)).size() == count);
  }
}
