#include <shrom/io/npy.hpp>

#include "shrom/c/both_sides.hpp"

TEST_CASE("a C host gets fractions and level sets in its own grid, and in a file", "[c]") {
  const std::array<double, 8> corners{0, 0, 1.5, 0, 1.5, 1.5, 0, 1.5};
  const std::array<ptrdiff_t, 2> offsets{0, 4};
  const shrom_shape square{corners.data(), offsets.data(), 1};
  const std::array<double, 8> lines{0, 0, 2, 0, 0, 0, 0, 1};  // y = 0 and x = 0.
  shrom::Matrix values = shrom::Matrix::Constant(2, 3, 9);
  const shrom_grid grid{values.data(), 2, 2, 3, 0.5, 0.5, 1, 1};
  Owned<shrom_workspace, shrom_workspace_free> workspace;
  succeeds(shrom_workspace_new(&workspace.handle));

  succeeds(shrom_fill_fractions(&square, nullptr, workspace, &grid));
  CHECK(values.isApprox(shrom::Matrix{{1, 0.5, 9}, {0.5, 0.25, 9}}));
  succeeds(shrom_fill_fractions(&square, lines.data(), workspace, &grid));
  CHECK(values.isApprox(shrom::Matrix{{1, 0.5, 9}, {1.25 / 3, 1.25 / 6, 9}}));
  succeeds(shrom_fill_level_set(&square, nullptr, 0, workspace, &grid));
  CHECK(values(0, 0) == -0.5);
  succeeds(shrom_fill_level_set(&square, lines.data(), 2, workspace, &grid));
  CHECK(values(0, 0) == -1.0);
  is_refused(shrom_fill_level_set(&square, nullptr, 1, workspace, &grid), "walls");
  is_refused(shrom_fill_fractions(&square, nullptr, workspace, nullptr), "grid");

  const ScratchFolder folder;
  OwnedShapes shapes;
  succeeds(shrom_shapes_new(&shapes.handle));
  succeeds(shrom_shapes_add(shapes, &square));
  succeeds(shrom_shapes_write_with(shapes, (folder / "f.npy").c_str(), "cells=2x2 grid-box=0,0,2,2"));
  CHECK(shrom::io::read_npy<double>(folder / "f.npy").isApprox(shrom::Matrix{{1, 0.5}, {0.5, 0.25}}));
  is_refused(shrom_shapes_write_with(shapes, (folder / "f.npy").c_str(), "field=mask"), "fraction|level-set");
}
