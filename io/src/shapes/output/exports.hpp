#pragma once

#include <shrom/geometry/shapes.hpp>
#include <shrom/io/write_options.hpp>

// The writers of what solvers take: fields, surfaces and airfoils.

#pragma GCC visibility push(hidden)
namespace shrom::io {

/// Throws InputError for options that no shapes could be written with.
void check_field_options(const FieldOptions& options);
[[nodiscard]] FieldLayout write_npy_fields(const std::filesystem::path& path, const geometry::Shapes& shapes,
                                           const WriteOptions& options);

/// The path itself for one shape, and else NAME-0000.EXT and so on, with as many digits as keep them in order. The
/// options' guard learns of those.
[[nodiscard]] std::vector<std::filesystem::path> numbered_outputs(const std::filesystem::path& path, Index count,
                                                                  const WriteOptions& options);

/// These two return the files, one a shape. If most shapes are airfoils, the others get a notice and no file.
[[nodiscard]] std::vector<std::filesystem::path> write_selig_airfoils(const std::filesystem::path& path,
                                                                      const geometry::Shapes& shapes,
                                                                      const WriteOptions& options);
[[nodiscard]] std::vector<std::filesystem::path> write_stl_surfaces(const std::filesystem::path& path,
                                                                    const geometry::Shapes& shapes,
                                                                    const WriteOptions& options);

/// What is turned to make one surface of revolution.
struct TurnedProfile {
  /// Anticlockwise contours of (place along the axis, radius). A radius is 0 or clearly positive, and successive
  /// points differ in single precision.
  geometry::Shape section;
  geometry::Axis axis;
  bool is_cavity = false;
};

/// The profiles of a shape's outlines and holes, each with the volume of the contour or pair that it stands for.
[[nodiscard]] std::vector<TurnedProfile> profiles_of(geometry::ShapeView shape, const geometry::Axis& axis);

}  // namespace shrom::io
#pragma GCC visibility pop
