#include <shrom/geometry/completion.hpp>
#include <shrom/geometry/facets.hpp>
#include <shrom/shrom.h>

#include "shrom/splitting_drops.hpp"
#include "support/catch.hpp"
#include "support/profiles.hpp"

#include <atomic>

// Eigen calls malloc itself, so counting operator new would not do. A program's own malloc replaces glibc's in every
// library that it loads; the address sanitizer has taken that place already.
#if defined(__GLIBC__) && !defined(SHROM_SANITIZED)

namespace {
std::atomic<long> allocations = 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-*)
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

void* malloc(std::size_t bytes) noexcept { return ++allocations, __libc_malloc(bytes); }
void* calloc(std::size_t count, std::size_t bytes) noexcept { return ++allocations, __libc_calloc(count, bytes); }
void* realloc(void* old, std::size_t bytes) noexcept { return ++allocations, __libc_realloc(old, bytes); }
void* aligned_alloc(std::size_t line, std::size_t bytes) noexcept {
  return ++allocations, __libc_memalign(line, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-*)

namespace {

template <class Work>
long allocations_in(const Work& work) {
  const long before = allocations;
  work();
  return allocations - before;
}

/// Some of the splitting drops, on whole pixels, some with a hole and a third body.
shrom::Shapes pixel_drops() {
  shrom::Shapes shapes;
  for (shrom::Index i = 0; i < splitting_drops().size(); i += 7) {
    shrom::Shape shape(splitting_drops()[i]);
    if (i % 3 == 0) shape.add_body(ellipse(0.2, 0.2, {0, 0}, 30));
    if (i % 5 == 0) shape.add_body(ellipse(0.3, 0.4, {3, 1}, 50));
    for (auto& point : shape.points) point = (20 * point).array().round();
    shapes.add(shape);
  }
  shapes.pixel_size = 1.0;
  return shapes;
}

}  // namespace

TEST_CASE("encoding and decoding one shape allocate nothing once the workspace is warm", "[allocation]") {
  const std::string variant =
      GENERATE("", "remove-rotation=on", "recipe=paper", "recipe=pod", "recipe=fourier", "representation=xy", "dim=32");
  const shrom::Shapes shapes = GENERATE(splitting_drops().select(shrom::core::iota(48)), pixel_drops());
  INFO(variant << (shapes.pixel_size ? ", on pixels" : ""));
  const shrom::Model model =
      shrom::fit(shapes, shrom::parse_options(brief_fit + (" steps=20 map-effort=0 " + variant)));

  shrom::Workspace workspace;
  std::vector<float> code(model.dimension());
  const auto round_trips = [&] {
    for (shrom::Index i = 0; i < shapes.size(); ++i)
      model.decode(code, model.encode(shapes[i], code, workspace), workspace);
  };
  CHECK(allocations_in(round_trips) > 0);  // So the library's allocations are counted.
  CHECK(allocations_in(round_trips) == 0);
}

TEST_CASE("the C interface adds no allocation to encoding and decoding", "[allocation]") {
  const ScratchFolder folder;
  splitting_drops_model().save(folder / "model.shrom");
  shrom_model* model = nullptr;
  shrom_workspace* workspace = nullptr;
  REQUIRE(shrom_model_load((folder / "model.shrom").c_str(), &model) == SHROM_OK);
  REQUIRE(shrom_workspace_new(&workspace) == SHROM_OK);

  const shrom::Shape drop(splitting_drops()[20]);
  const shrom_shape shape{drop.points[0].data(), drop.offsets.data(), drop.bodies()};
  std::array<float, 2> code{};
  shrom_shape back{};
  const auto round_trip = [&] {
    shrom_encode(model, &shape, workspace, code.data(), nullptr);
    shrom_decode(model, code.data(), nullptr, workspace, &back);
  };
  round_trip();
  CHECK(allocations_in(round_trip) == 0);
  CHECK(back.bodies > 0);
  shrom_workspace_free(workspace);
  shrom_model_free(model);
}

TEST_CASE("filling a host's grid allocates nothing once the workspace is warm", "[allocation]") {
  const shrom::Shapes shapes = pixel_drops();
  const std::array<double, 4> line{0, 0, 1, 0};
  shrom::Matrix values(50, 80);
  const shrom_grid grid{values.data(), values.cols(), values.rows(), 0, -40, -25, 1, 1};
  shrom_workspace* workspace = nullptr;
  REQUIRE(shrom_workspace_new(&workspace) == SHROM_OK);

  int failures = 0;
  const auto fill_all = [&] {
    for (shrom::Index i = 0; i < shapes.size(); ++i) {
      const shrom_shape shape{shapes.points[0].data(), shapes[i].offsets.data(), shapes[i].bodies()};
      failures += shrom_fill_fractions(&shape, nullptr, workspace, &grid);
      failures += shrom_fill_fractions(&shape, line.data(), workspace, &grid);
      failures += shrom_fill_level_set(&shape, line.data(), 1, workspace, &grid);
    }
  };
  CHECK(allocations_in(fill_all) > 0);
  CHECK(allocations_in(fill_all) == 0);
  CHECK(failures == 0);
  shrom_workspace_free(workspace);
}

TEST_CASE("joining facets allocates nothing once the chainer is warm", "[allocation]") {
  const char* const lines = "axis=y=0 wall=x=0";
  const shrom::geometry::Domain domain = domain_of(lines);
  const std::array frames{
      facets_of({arc_of({0.5, 0}, 1, 0, 120), arc_of({4, 0}, 1, 0, 180), arc_of({4, 3}, 0.4, 0, 360)}),
      facets_of({arc_of({0, 0}, 1, 0, 90)})};
  shrom::geometry::FacetChainer chain;
  shrom_workspace* workspace = nullptr;
  REQUIRE(shrom_workspace_new(&workspace) == SHROM_OK);
  REQUIRE(shrom_workspace_set_domain(workspace, lines) == SHROM_OK);

  shrom::Index contours = 0;
  const auto chain_all = [&] {
    contours = 0;
    for (const shrom::geometry::Outline& ends : frames) {
      shrom_shape shape{};
      shrom_chain_segments(ends[0].data(), std::ssize(ends) / 2, workspace, &shape);
      contours += chain(ends, domain).shape.bodies() + shape.bodies;
    }
  };
  CHECK(allocations_in(chain_all) > 0);
  CHECK(allocations_in(chain_all) == 0);
  CHECK(contours == 2 * (4 + 1));
  shrom_workspace_free(workspace);
}

TEST_CASE("keeping a decoded shape to its axis, mirror and wall allocates nothing", "[allocation]") {
  shrom::Shapes shapes = half_jets(8, 8);
  complete(shapes, domain_of(GENERATE("axis=y=0 wall=x=0", "axis=y=0 mirror=x=0")));
  const shrom::Model model =
      shrom::fit(shapes, shrom::parse_options(brief_fit + std::string(" steps=20 map-effort=0")));
  REQUIRE(model.representation.constraints.has_lines());
  shrom::Workspace workspace;
  std::vector<float> code(model.dimension());
  const auto round_trips = [&] {
    for (shrom::Index i = 0; i < shapes.size(); ++i)
      model.decode(code, model.encode(shapes[i], code, workspace), workspace);
  };
  round_trips();
  CHECK(allocations_in(round_trips) == 0);
}

TEST_CASE("a training step allocates nothing in the steady state", "[allocation]") {
  const std::string variant = GENERATE("", "dropout=0.1 isometry=0.001 rarity=1", "chart=plain nadam=on");
  const int threads = GENERATE(1, 2);
  INFO(variant << " on " << threads << " threads");
  // Progress is reported every 32 steps, and the first entry of the history is far later.
  std::map<shrom::Index, long> counts{{33, 0}, {97, 0}};
  const auto count_then_stop = [&](const shrom::Progress& progress) {
    if (progress.stage != "autoencoder") return true;
    if (counts.contains(progress.done)) counts[progress.done] = allocations;
    return progress.done < 97;
  };
  CHECK_THROWS_AS(shrom::fit(splitting_drops(), shrom::parse_options(brief_fit + (" steps=100000 " + variant)),
                             {.execution = {threads, count_then_stop}}),
                  shrom::Cancelled);
  CHECK(counts[33] > 0);
  CHECK(counts[97] == counts[33]);
}

#endif
