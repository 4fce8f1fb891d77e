#include "training/latent_box.hpp"

#include <shrom/core/statistics.hpp>

#include "elastic/elastic_encoder.hpp"

namespace shrom {

void bound_latent(Model& model, const MatrixViewF& features, int threads) {
  // A tenth of what check_code accepts. A corpus's codes lie well within it, unless the weights have run away.
  constexpr double runaway_code = 1e5;
  constexpr double tail = 0.005;  // Left out at each end, so that a few odd shapes do not stretch the box.
  // Every elastic code lies among those of the landmarks.
  const Codec& codec = model.codec;
  const Matrix codes = (codec.elastic ? codec.elastic->codes() : encode(codec, features, threads)).cast<double>();
  if (!(codes.array().abs() < runaway_code).all()) {
    throw Diverged("training diverged: the codes grew past all bounds. Try a lower learning rate");
  }
  model.latent_low.resize(codes.cols());
  model.latent_high.resize(codes.cols());
  for (Index j = 0; j < codes.cols(); ++j) {
    const std::vector<double> column(codes.col(j).begin(), codes.col(j).end());
    model.latent_low[j] = static_cast<float>(core::quantile(column, tail));
    model.latent_high[j] = static_cast<float>(core::quantile(column, 1 - tail));
  }
}

}  // namespace shrom
