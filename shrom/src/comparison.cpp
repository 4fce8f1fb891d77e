#include <shrom/comparison.hpp>
#include <shrom/core/random.hpp>

namespace shrom {
namespace {

Representation for_curves(const Shapes& shapes, const RepresentationOptions& options) {
  require(options.kind == FeatureKind::srvf, "shape distances are measured between SRVFs, not other features");
  Representation representation = Representation::fit(shapes, core::iota(shapes.size()), options);
  representation.has_gaps = false;
  // Without gaps a hole decodes on a slit, which untangling would take for a twist.
  if (representation.has_holes) representation.options.untangle = false;
  return representation;
}

}  // namespace

Curves::Curves(const Shapes& shapes, const RepresentationOptions& options, const Execution& execution)
    : representation(for_curves(shapes, options)), features(representation.to_features(shapes, execution)) {}

Shapes Curves::path(Index from, Index to, Index count, geometry::Align mode) const {
  const Index size = features.values.rows();
  require(std::min(from, to) >= 0 && std::max(from, to) < size, "a path needs two of the ", size,
          " shapes, not numbers ", from, " and ", to);
  const MatrixF steps =
      geometry::geodesic_path(row_span(features.values, from), row_span(features.values, to), count, mode);
  const Pose& first = features.poses[from];
  const Pose& last = features.poses[to];
  std::vector<Pose> poses;
  for (Index i = 0; i < count; ++i) {
    const double t = static_cast<double>(i) / static_cast<double>(count - 1);
    poses.push_back(
        {first.position + t * (last.position - first.position), std::lerp(first.size, last.size, t), first.angle});
  }
  return representation.to_shapes(steps, poses);
}

Shapes Curves::mean(geometry::Align mode, const Execution& execution) const {
  const auto count = static_cast<double>(features.poses.size());
  Pose middle{.size = 0.0};
  for (const Pose& pose : features.poses) {
    middle.position += pose.position / count;
    middle.size += pose.size / count;
  }
  return representation.to_shapes(geometry::karcher_mean(features.values, mode, execution).srvf, {&middle, 1});
}

}  // namespace shrom
