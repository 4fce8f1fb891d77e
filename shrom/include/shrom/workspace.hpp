#pragma once

#include <shrom/autodiff/tape.hpp>
#include <shrom/representation.hpp>

#include <memory>

namespace shrom {

/// Scratch memory for one thread's calls on single shapes. After the first few, those allocate nothing.
struct Workspace {
  Workspace();
  Workspace(Workspace&&) noexcept;
  Workspace& operator=(Workspace&&) noexcept;
  ~Workspace();

  std::unique_ptr<GeometryWorkspace> geometry;
  autodiff::Tape<float> tape;
  std::vector<float> features;
  Shape without_strays;
  LeftOut left_out;  ///< Of the shape that was last encoded.
};

}  // namespace shrom
