#include "shrom/c/both_sides.hpp"
#include "support/profiles.hpp"

TEST_CASE("a C host's segments and fields are made whole in its domain", "[c]") {
  Owned<shrom_workspace, shrom_workspace_free> workspace;
  succeeds(shrom_workspace_new(&workspace.handle));
  const shrom::geometry::Outline ends = facets_of({arc_of({0, 0}, 1, 0, 90)});
  shrom_shape shape{};
  is_refused(shrom_chain_segments(ends[0].data(), std::ssize(ends) / 2, workspace, &shape), "open surface");
  is_refused(shrom_workspace_set_domain(workspace, "axis=z"), "no line");
  succeeds(shrom_workspace_set_domain(workspace, "axis=y=0 mirror=x=0"));
  succeeds(shrom_chain_segments(ends[0].data(), std::ssize(ends) / 2, workspace, &shape));
  CHECK_THAT(area(as_view(shape)), near(std::numbers::pi, 1e-3));
  succeeds(shrom_chain_segments(ends[0].data(), 0, workspace, &shape));
  CHECK(shape.bodies == 0);

  shrom::Matrix values(40, 40);
  for (int j = 0; j < 40; ++j) {
    for (int i = 0; i < 40; ++i) values(j, i) = 1 - 0.05 * std::hypot(i + 0.5, j + 0.5);
  }
  const shrom_field field{values.data(), 40, 40, 0, 0.025, 0.025, 0.05, 0.05, 0, 0};
  succeeds(shrom_trace_field(&field, workspace, &shape));
  CHECK(shape.bodies == 1);
  CHECK_THAT(area(as_view(shape)), near(std::numbers::pi, 5e-3));
}

TEST_CASE("a C host names a set's domain, and measures it", "[c]") {
  OwnedShapes set;
  succeeds(shrom_shapes_new(&set.handle));
  for (const double x : {0.0, 0.25}) {
    const shrom::Shape half(arc_of({x, 0}, 1, 0, 180));
    const shrom_shape shape = as_c(half);
    succeeds(shrom_shapes_add(set, &shape));
  }
  succeeds(shrom_shapes_set_times(set, std::array{0.0, 0.5}.data(), nullptr));
  CHECK(shrom_shapes_domain(set, "axis") == nullptr);
  is_refused(shrom_shapes_set_domain(set, "floor=y=0"), "floor");
  succeeds(shrom_shapes_set_domain(set, "axis=y=0 length-unit=mm"));
  CHECK(shrom_shapes_domain(set, "axis") == std::string("y=0"));
  CHECK(shrom_shapes_domain(set, "length-unit") == std::string("mm"));

  OwnedTable bodies;
  OwnedTable summary;
  is_refused(shrom_measure(nullptr, nullptr, &bodies.handle, nullptr, nullptr), "shapes");
  succeeds(shrom_measure(set, nullptr, &bodies.handle, nullptr, &summary.handle));
  REQUIRE(shrom_table_rows(bodies) == 2);
  CHECK_THAT(shrom_table_numbers(bodies, "volume")[1], near(4 * std::numbers::pi / 3, 2e-3));
  CHECK_THAT(shrom_table_numbers(bodies, "velocity_x")[1], near(0.5, 1e-9));
  CHECK(shrom_table_numbers(summary, "frames")[0] == 2);
}
