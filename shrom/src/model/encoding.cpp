#include "model/encoding.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/strays.hpp>
#include <shrom/geometry_workspace.hpp>

#include "elastic/elastic_encoder.hpp"

namespace shrom {
namespace {

void check_room(const Representation& representation, ShapeView shape) {
  if (!representation.is_too_crowded(shape)) return;
  refuse("its ", geometry::find_bodies(shape).size(), " bodies are too many for one code of this model, which ",
         representation.of_single_bodies ? "learned from single bodies" : text("holds ", representation.most_bodies()),
         "; option `split-bodies` gives each body a code of its own");
}

/// One way to encode a shape.
struct Attempt {
  Var<float> z;
  Pose pose;
  LeftOut left_out;
};

/// Fills in the codes of rows [begin, end), which have their features and poses.
void encode_features(const Codec& codec, Index begin, Index end, Encoding& encoding, Tape<float>& tape) {
  if (!codec.elastic) {  // The network is faster on many rows at once.
    const MatrixViewF block = encoding.features.middleRows(begin, end - begin);
    encoding.z.middleRows(begin, end - begin) = codec.encode(tape, block).value.matrix();
    return;
  }
  for (Index k = begin; k < end; ++k) {
    encoding.elastic_distances[k] =
        encode_elastically(codec, row_span(encoding.features, k), encoding.poses[k], row_span(encoding.z, k), tape);
  }
}

}  // namespace

Workspace::Workspace() : geometry(std::make_unique<GeometryWorkspace>()) {}
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;
Workspace::~Workspace() = default;

Pose encode_shape(const Representation& representation, const Codec& codec, ShapeView shape, double pixel,
                  std::span<float> code, Workspace& workspace) {
  check_room(representation, shape);
  workspace.features.resize(representation.width());
  workspace.tape.clear();
  const auto attempt = [&](ShapeView contours) -> Attempt {
    Pose pose = representation.to_features(contours, workspace.features, *workspace.geometry, pixel);
    const LeftOut left_out = workspace.geometry->left_out;
    if (!codec.elastic) return {codec.encode(workspace.tape, as_row(std::span(workspace.features))), pose, left_out};
    const Var<float> z = workspace.tape.matrix(1, codec.dimension());
    encode_elastically(codec, workspace.features, pose, z.value.span(0), workspace.tape);
    return {z, pose, left_out};
  };
  const auto error_of_last = [&](const Attempt& last) {
    return representation.geodesic(codec.decode(last.z).value.span(0), workspace.features);
  };

  Attempt best = attempt(shape);
  if (without_strays(shape, workspace.without_strays)) {
    // A satellite like those of the corpus decodes about as well as the drop alone. A speck of dust does not.
    constexpr double clearly_worse = 0.25;  // In radians.
    const double error = error_of_last(best);
    Attempt alone = attempt(workspace.without_strays);
    alone.left_out.bodies += shape.bodies() - workspace.without_strays.bodies();
    if (error > error_of_last(alone) + clearly_worse) best = alone;
  }
  std::ranges::copy(best.z.value.span(0), code.begin());
  workspace.left_out = best.left_out;
  return best.pose;
}

Encoding encode_shapes(const Representation& representation, const Codec& codec, const Shapes& shapes,
                       std::span<const Index> rows, int threads) {
  check_not_crowded(representation, shapes, rows);
  const Index count = std::ssize(rows);
  const double pixel = shapes.pixel_size.value_or(0.0);
  Encoding result{MatrixF(count, representation.width()), MatrixF(count, codec.dimension()), std::vector<Pose>(count),
                  std::vector<LeftOut>(count), std::vector<double>(codec.elastic ? count : 0)};
  constexpr Index elastic_task = 4;  // Each shape then takes milliseconds.
  core::parallel_blocks(
      count, codec.elastic ? elastic_task : shapes.shapes_a_task(), threads, [&](Index begin, Index end) {
        Workspace workspace;
        for (Index k = begin; k < end; ++k) {
          const auto describe = [&] {
            return representation.to_features(shapes[rows[k]], row_span(result.features, k), *workspace.geometry,
                                              pixel);
          };
          result.poses[k] = with_place([&] { return shapes.place(rows[k]); }, describe);
          result.left_out[k] = workspace.geometry->left_out;
        }
        encode_features(codec, begin, end, result, workspace.tape);
        // Only a shape with strays needs the second look of encode_shape.
        for (Index k = begin; k < end; ++k) {
          if (!without_strays(shapes[rows[k]], workspace.without_strays)) continue;
          result.poses[k] =
              encode_shape(representation, codec, shapes[rows[k]], pixel, row_span(result.z, k), workspace);
          result.left_out[k] = workspace.left_out;
        }
      });
  return result;
}

void check_not_crowded(const Representation& representation, const Shapes& shapes, std::span<const Index> rows) {
  for (const Index i : rows)
    with_place([&] { return shapes.place(i); }, [&] { check_room(representation, shapes[i]); });
}

std::vector<Index> without_crowded(const Representation& representation, const Shapes& shapes,
                                   std::span<const Index> rows) {
  std::vector<Index> held(rows.begin(), rows.end());
  std::erase_if(held, [&](Index i) { return representation.is_too_crowded(shapes[i]); });
  if (2 * held.size() < rows.size()) check_not_crowded(representation, shapes, rows);
  return held;
}

}  // namespace shrom
