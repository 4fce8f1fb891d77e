#pragma once

#include <shrom/core/matrix.hpp>

#include <cstdint>

namespace shrom::eval {

/// Estimates of the number of degrees of freedom in a cloud. They look at different scales, so on noisy data they
/// disagree. Each is NaN if there are too few distinct rows.
struct IntrinsicDimension {
  /// Grassberger and Procaccia: the slope of log(share of pairs within r) on log(r), where that share is 0.5% to 5%.
  double correlation;
  /// Facco et al.: from the ratios of second to first neighbour distance, without the largest tenth.
  double two_nn;
  /// Levina and Bickel's maximum likelihood from k neighbours, in its unbiased form, averaged over the rows.
  double levina_bickel;
  /// The principal components that hold 95% of the variance.
  double pca;
};

/// Copies of a row count once.
[[nodiscard]] IntrinsicDimension intrinsic_dimension(const MatrixViewF& data, Index k = 10, std::uint64_t seed = 0,
                                                     int threads = 0);

/// Levina and Bickel's estimate within the principal components that hold 95% of the variance. Noise that is spread
/// thinly over many directions is left out, where it would decide all four estimates above. So are real degrees of
/// freedom that are as weak. NaN if there are too few distinct rows.
[[nodiscard]] double denoised_dimension(const MatrixViewF& data, Index k = 10, int threads = 0);

}  // namespace shrom::eval
