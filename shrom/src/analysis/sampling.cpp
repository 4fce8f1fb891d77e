// New codes from a kernel density of the corpus's, whose kernels follow the neighbourhoods.

#include <shrom/codes.hpp>
#include <shrom/core/random.hpp>
#include <shrom/knn/distinct_rows.hpp>
#include <shrom/knn/vp_tree.hpp>

#include "elastic/elastic_encoder.hpp"

#include <cmath>

namespace shrom {
namespace {

/// The steps from a code to each of its neighbours, one a row, with itself first. A step is no longer than that
/// neighbour's own neighbourhood is wide, so that a lone code does not reach across the gap to a dense family.
MatrixF steps_to_neighbours(const MatrixF& codes, const knn::Neighbours& neighbours, Index own) {
  const Index count = neighbours.indices.cols();
  MatrixF steps(count, codes.cols());
  for (Index k = 0; k < count; ++k) {
    const Index other = neighbours.indices(own, k);
    const float length = neighbours.distances(own, k);
    const float reach = neighbours.distances(other, count - 1);
    steps.row(k) = (codes.row(other) - codes.row(own)) * (length > reach ? reach / length : 1.0F);
  }
  return steps;
}

/// With m the mean of the steps and C their covariance, a draw from N((1 - sqrt(1 - h^2)) m, h^2 C). The pull towards m
/// takes away the variance that the noise adds, so the draws spread no wider than the corpus.
RowF random_step(const MatrixF& steps, core::Random& random) {
  constexpr double h = 0.5;  // A draw lands about as far from its code as the nearest other code lies.
  const RowF mean = steps.colwise().mean();
  RowF step = static_cast<float>(1 - std::sqrt(1 - h * h)) * mean;
  for (Index k = 0; k < steps.rows(); ++k) {
    step += static_cast<float>(h * random.normal() / std::sqrt(steps.rows())) * (steps.row(k) - mean);
  }
  return step;
}

}  // namespace

Codes sample_codes(const Model& model, Index count, std::uint64_t seed, const Execution& execution) {
  constexpr Index most_samples = 1'000'000;
  constexpr Index neighbourhood = 9;  // With the code itself. Enough to show a direction, and few enough to be near.
  require(count >= 1 && count <= most_samples, "a sample must have from 1 to a million shapes, not ", count);
  require(model.landmarks.features.rows() > 0, "the model keeps no shapes of its corpus to draw from");
  const Codec& codec = model.codec;
  const MatrixF kept =
      codec.elastic ? codec.elastic->codes() : encode(codec, model.landmarks.features, execution.threads);

  // Copies make their place more likely, but are no neighbours of each other.
  const knn::DistinctRows distinct = knn::distinct_rows(kept, execution.threads);
  const MatrixF centres = select_rows(kept, distinct.firsts);
  std::vector<Index> centre_of(kept.rows());
  for (Index c = 0; c < centres.rows(); ++c) {
    for (Index copy = distinct.firsts[c]; copy >= 0; copy = distinct.next_copy[copy]) centre_of[copy] = c;
  }
  const knn::Neighbours neighbours = knn::nearest_neighbours(centres, neighbourhood, {}, execution);

  Codes codes{MatrixF(count, kept.cols())};
  for (Index i = 0; i < count; ++i) {
    core::Random random(seed, "sampled code", i);
    const Index centre = centre_of[random.below(kept.rows())];
    codes.z.row(i) = centres.row(centre) + random_step(steps_to_neighbours(centres, neighbours, centre), random);
  }
  return codes;
}

}  // namespace shrom
