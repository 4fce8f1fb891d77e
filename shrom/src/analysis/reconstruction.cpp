#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/reconstruction.hpp>

#include "model/encoding.hpp"

namespace shrom {

Reconstruction reconstruct(const Representation& representation, const Codec& codec, const Shapes& shapes,
                           const Execution& execution) {
  const Encoding given = encode_shapes(representation, codec, shapes, core::iota(shapes.size()), execution.threads);
  const MatrixF back = decode(codec, given.z, execution.threads);
  Reconstruction result{given.z, representation.to_shapes(back, given.poses, execution)};
  for (Index i = 0; i < shapes.size(); ++i) {
    result.mse.push_back(representation.mean_squared_error(row_span(back, i), row_span(given.features, i)));
    result.geodesic.push_back(representation.geodesic(row_span(back, i), row_span(given.features, i)));
  }
  result.iou = ious(result.decoded, shapes, false, execution.threads);
  return result;
}

Baseline fit_baseline(const Shapes& shapes, std::span<const Index> rows, Representation like, FeatureKind kind,
                      Index dimension, const Execution& execution) {
  like.options.kind = kind;
  constexpr Index enough_shapes = 20'000;  // More no longer move the leading components.
  std::vector<Index> sample = core::Random(0, "baseline").sample(std::ssize(rows), enough_shapes);
  for (Index& k : sample) k = rows[k];
  const core::Pca pca = core::fit_pca(like.to_features(shapes, sample, execution).values, dimension, execution.threads);
  return {like, pod_codec(pca, like, dimension)};
}

std::vector<double> ious(const Shapes& a, const Shapes& b, bool aligned, int threads) {
  require(a.size() == b.size(), "cannot compare ", a.size(), " shapes with ", b.size());
  std::vector<double> overlaps(a.size());
  core::parallel_for(a.size(), threads, [&](Index i) {
    Shape moved(a[i]);
    if (aligned) geometry::transform(moved.points, centroid(a[i]), 1.0, 0.0, centroid(b[i]));
    overlaps[i] = iou(moved, b[i]);
  });
  return overlaps;
}

}  // namespace shrom
