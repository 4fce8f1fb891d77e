#pragma once

#include <shrom/shrom.h>

#include "shrom/splitting_drops.hpp"
#include "support/catch.hpp"

/// A handle that frees itself.
template <class T, void (*Free)(T*)>
struct Owned {
  T* handle = nullptr;

  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Free(handle); }
  operator T*() const { return handle; }
};
using OwnedShapes = Owned<shrom_shapes, shrom_shapes_free>;
using OwnedTable = Owned<shrom_table, shrom_table_free>;
using OwnedModel = Owned<shrom_model, shrom_model_free>;

inline void succeeds(shrom_status status) {
  INFO(shrom_message());
  REQUIRE(status == SHROM_OK);
}

inline void is_refused(shrom_status status, const std::string& words) {
  CHECK(status == SHROM_BAD_INPUT);
  CHECK_THAT(shrom_message(), mentions(words));
}

inline shrom_shape as_c(shrom::ShapeView shape) { return {shape.points->data(), shape.offsets.data(), shape.bodies()}; }

inline shrom::ShapeView as_view(const shrom_shape& shape) {
  return {reinterpret_cast<const shrom::geometry::Point*>(shape.points),
          {shape.offsets, shape.offsets + shape.bodies + 1}};
}

inline void fill_set(OwnedShapes& set, const shrom::Shapes& shapes) {
  succeeds(shrom_shapes_new(&set.handle));
  std::vector<ptrdiff_t> films;
  for (shrom::Index i = 0; i < shapes.size(); ++i) {
    const shrom_shape shape = as_c(shapes[i]);
    REQUIRE(shrom_shapes_add(set, &shape) == SHROM_OK);
    films.push_back(std::stol(shapes.sequence[i]));
  }
  succeeds(shrom_shapes_set_times(set, shapes.time.data(), films.data()));
  succeeds(shrom_shapes_set_parameters(set, "u", shapes.parameters.data()));
}

inline bool same_outlines(const shrom_shapes* set, const shrom::Shapes& shapes) {
  bool same = shrom_shapes_count(set) == shapes.size();
  for (shrom::Index i = 0; same && i < shapes.size(); ++i) {
    shrom_shape shape{};
    succeeds(shrom_shapes_get(set, i, &shape));
    same = std::ranges::equal(as_view(shape).all_points(), shapes[i].all_points());
  }
  return same;
}

/// The model of the splitting drops and one of their films, on both sides of the interface.
struct BothSides {
  ScratchFolder folder;
  const shrom::Model& expected = splitting_drops_model();
  shrom::Shapes film = splitting_drops().select(shrom::core::iota(24));
  OwnedModel model;
  OwnedShapes set;
  Owned<shrom_workspace, shrom_workspace_free> workspace;

  BothSides() {
    expected.save(folder / "model.shrom");
    succeeds(shrom_model_load((folder / "model.shrom").c_str(), &model.handle));
    succeeds(shrom_workspace_new(&workspace.handle));
    fill_set(set, film);
  }
};
