#include "elastic/elastic_encoder.hpp"

#include <shrom/core/parallel.hpp>

#include "elastic/turning.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace shrom {

knn::LayoutOptions elastic_layout(const FitOptions& options) {
  // The options' defaults suit the autoencoder, whose reconstruction term keeps shapes apart. A layout has none, so its
  // clusters are opened half-way from `min_dist` to `spread`, and its repulsion is about as strong as that of t-SNE.
  constexpr double repulsion_factor = 40;
  return {.min_dist = std::min(std::sqrt(options.min_dist * options.spread), options.spread),
          .spread = options.spread,
          .negatives = options.negatives,
          .repulsion = repulsion_factor * options.repulsion,
          .seed = static_cast<std::uint64_t>(options.seed)};
}

ElasticEncoder::ElasticEncoder(ElasticCurves curves, MatrixF codes, Index curve_width, const FitOptions& options)
    : curves_(std::move(curves)),
      codes_(std::move(codes)),
      curve_width_(curve_width),
      affinity_(knn::fit_affinity(elastic_layout(options).min_dist, options.spread)) {}

double ElasticEncoder::place(std::span<const float> features, std::span<float> code) const {
  // A landmark at distance d has the weight (nearest d / d)^sharpness, so one that is a twentieth further counts half.
  // The power is high since the distances between irregular shapes differ little.
  constexpr double sharpness = 16;
  constexpr double rounding = 1e-6;  // In radians. It gives landmarks that equal the shape the same weight.
  const MatrixViewF srvf = as_row(features.first(curve_width_));
  if (!srvf.allFinite()) {
    std::ranges::fill(code, NAN);
    return NAN;
  }
  const std::vector<ElasticNeighbour> neighbours = elastic_neighbours_of(ElasticCurves(srvf), curves_);
  const double nearest = neighbours.front().distance;
  MatrixF anchors(neighbours.size(), codes_.cols());
  std::vector<double> weights(neighbours.size());
  for (Index k = 0; k < anchors.rows(); ++k) {
    anchors.row(k) = codes_.row(neighbours[k].index);
    weights[k] = std::pow((nearest + rounding) / (neighbours[k].distance + rounding), sharpness);
  }
  as_row(code) = knn::settle_among(anchors, weights, affinity_);
  return nearest;
}

MatrixF encode(const ElasticEncoder& encoder, const MatrixViewF& features, int threads) {
  MatrixF codes(features.rows(), encoder.codes().cols());
  core::parallel_for(features.rows(), threads,
                     [&](Index i) { (void)encoder.place(row_span(features, i), row_span(codes, i)); });
  return codes;
}

double encode_elastically(const Codec& codec, std::span<float> features, Pose& pose, std::span<float> code,
                          Tape<float>& tape) {
  const double distance = codec.elastic->place(features, code);
  const Var<float> decoded = codec.decode(tape.constant(as_row(code)));
  const double turn = turn_to_agree(features, decoded.value.span(0), codec.chart.curve_width);
  pose.angle = std::remainder(pose.angle - turn, 2 * std::numbers::pi);
  return distance;
}

}  // namespace shrom
