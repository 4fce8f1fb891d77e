#pragma once

// For those who call a Representation on single shapes. A Model needs only its Workspace.

#include <shrom/geometry/assembly.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/connector_tuning.hpp>
#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/separation.hpp>
#include <shrom/geometry/smoothing.hpp>
#include <shrom/geometry/splitting.hpp>
#include <shrom/geometry/symmetry.hpp>
#include <shrom/representation.hpp>

namespace shrom {

/// Scratch memory for one thread. Once it has seen shapes as large, nothing more is allocated.
struct GeometryWorkspace {
  geometry::Cleaner clean;
  geometry::Smoother smooth;
  geometry::Assembler assembler;
  geometry::Tour spaced;  ///< With cosine spacing.
  geometry::Loop loop;
  geometry::ConnectorTuner tune;
  std::vector<geometry::Complex> series;
  geometry::Splitter split;
  geometry::Untangler untangler;
  geometry::Separator separate;
  geometry::Symmetriser symmetrise;
  Shape filled;
  Shape largest;
  Shape shape;
  LeftOut left_out;  ///< Of the shape that was last turned into features.
};

/// A shape as one closed curve, and where it was. The references are into a workspace.
struct Assembled {
  const Shape& contours;  ///< Cleaned.
  const Shape& smoothed;
  const geometry::Tour& tour;
  Pose pose;
};

}  // namespace shrom
