// One shape at a time, as a solver calls it from its time loop.

#include <shrom/geometry/completion.hpp>
#include <shrom/geometry/level_set.hpp>
#include <shrom/geometry/tracing.hpp>

#include "c/boundary.hpp"

namespace shrom {
namespace {

Shape trace_field(const shrom_field& field, const geometry::Domain& domain) {
  geometry::check_image_size(field.ny, field.nx);
  const Index stride = field.stride == 0 ? field.nx : field.stride;
  require(stride >= field.nx, "the field's stride, ", stride, ", is less than nx, ", field.nx);
  const geometry::Point origin(field.x0, field.y0);
  const geometry::Point spacing(field.dx, field.dy);
  require(origin.allFinite() && spacing.allFinite() && (spacing.array() != 0.0).all(),
          "the field's origin and spacing must be finite, and dx and dy not 0");
  const Eigen::Map<const Matrix, 0, Eigen::OuterStride<>> values(needed(field.values, "field.values"), field.ny,
                                                                 field.nx, Eigen::OuterStride<>(stride));
  // The level is taken off and the scale taken out in double precision, so that the field may be in any units.
  const auto heights = values.array() - field.level;
  require(heights.allFinite(), "the field or its level has a value that is not finite");
  const double scale = std::max(heights.abs().maxCoeff(), 1e-300) * (field.inside_below != 0 ? -1 : 1);
  Shape shape = geometry::trace_level(MatrixF((heights / scale).cast<float>()), 0.0F, geometry::Holes::keep);
  for (geometry::Point& point : shape.points) point = origin + point.cwiseProduct(spacing);
  if (!domain.has_lines()) return shape;

  Shapes one;
  one.add(shape);
  one.pixel_size = spacing.cwiseAbs().maxCoeff();
  const geometry::Point far_corner = origin + geometry::Point(field.nx - 0.5, field.ny - 0.5).cwiseProduct(spacing);
  one.frame_bounds = geometry::bounds(geometry::Outline{origin - spacing / 2, far_corner});
  geometry::complete(one, domain);
  return Shape(one[0]);
}

}  // namespace

extern "C" {

shrom_status shrom_workspace_new(shrom_workspace** workspace) {
  return hand_out(workspace, [] { return Workspace(); });
}

void shrom_workspace_free(shrom_workspace* workspace) { delete workspace; }

shrom_status shrom_workspace_set_pixel_size(shrom_workspace* workspace, double size) {
  return guarded([&] {
    require(size >= 0 && std::isfinite(size), "the pixel size must be positive, or 0 for none, and it is ", size);
    needed(workspace, "workspace")->pixel_size = size;
  });
}

shrom_left_out shrom_workspace_left_out(const shrom_workspace* workspace) {
  if (workspace == nullptr) return {};
  return {workspace->left_out.bodies, workspace->left_out.holes};
}

shrom_status shrom_workspace_set_domain(shrom_workspace* workspace, const char* options) {
  return guarded([&] { needed(workspace, "workspace")->domain = parsed<geometry::Domain>(options); });
}

shrom_status shrom_chain_segments(const double* ends, ptrdiff_t count, shrom_workspace* workspace, shrom_shape* shape) {
  return guarded([&] {
    const auto* points = reinterpret_cast<const geometry::Point*>(needed_rows(ends, count, 4, "ends").data());
    const geometry::Domain& domain = needed(workspace, "workspace")->domain;
    const geometry::ChainedFacets& chained = workspace->chain({points, points + 2 * count}, domain);
    chained.check_closed();
    *needed(shape, "shape") = to_c(chained.shape);
  });
}

shrom_status shrom_trace_field(const shrom_field* field, shrom_workspace* workspace, shrom_shape* shape) {
  return guarded([&] {
    Shape& traced = needed(workspace, "workspace")->traced;
    traced = trace_field(*needed(field, "field"), workspace->domain);
    *needed(shape, "shape") = to_c(traced);
  });
}

shrom_status shrom_encode(const shrom_model* model, const shrom_shape* shape, shrom_workspace* workspace, float* code,
                          shrom_pose* pose) {
  return guarded([&] {
    const std::span z = needed(code, needed(model, "model")->dimension(), "code");
    const double pixel_size = needed(workspace, "workspace")->pixel_size;
    const Pose found = model->encode(from_c(shape), z, *workspace, pixel_size);
    if (pose != nullptr) *pose = to_c(found);
  });
}

shrom_status shrom_decode(const shrom_model* model, const float* code, const shrom_pose* pose,
                          shrom_workspace* workspace, shrom_shape* shape) {
  return guarded([&] {
    const std::span z = needed(code, needed(model, "model")->dimension(), "code");
    const Pose placed = pose != nullptr ? from_c(*pose) : Pose{.size = model->typical_size};
    *needed(shape, "shape") = to_c(model->decode(z, placed, *needed(workspace, "workspace")));
  });
}

shrom_status shrom_decoder_jacobian(const shrom_model* model, const float* code, shrom_workspace* workspace,
                                    float* jacobian) {
  return guarded([&] {
    const std::span z = needed(code, needed(model, "model")->dimension(), "code");
    check_code(z, {});
    const MatrixF result = decoder_jacobian(model->codec, z, needed(workspace, "workspace")->tape);
    std::copy_n(result.data(), result.size(), needed(jacobian, "jacobian"));
  });
}

}  // extern "C"
}  // namespace shrom
