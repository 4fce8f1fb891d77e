#pragma once

// From shapes to codes. Whatever encodes or scores a shape goes through here.

#include <shrom/codec.hpp>
#include <shrom/workspace.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

/// Writes the shape's code. Small, far bodies are left out of code and pose if the codec can make nothing of the shape
/// with them. `pixel` is that of the shape's image, or 0. Throws InputError if it has no area, or is too crowded.
Pose encode_shape(const Representation& representation, const Codec& codec, ShapeView shape, double pixel,
                  std::span<float> code, Workspace& workspace);

/// One row or entry for each shape.
struct Encoding {
  MatrixF features;  ///< With any strays. Under the elastic metric, they are turned to agree with the decoded code.
  MatrixF z;
  std::vector<Pose> poses;
  std::vector<LeftOut> left_out;
  std::vector<double> elastic_distances;  ///< To the nearest landmark. Empty under any other metric.
};

/// The same for the listed shapes. The message of an error names the shape.
[[nodiscard]] Encoding encode_shapes(const Representation& representation, const Codec& codec, const Shapes& shapes,
                                     std::span<const Index> rows, int threads = 0);

/// Throws what encoding would throw for the first of the listed shapes that is too crowded.
void check_not_crowded(const Representation& representation, const Shapes& shapes, std::span<const Index> rows);

}  // namespace shrom
#pragma GCC visibility pop
