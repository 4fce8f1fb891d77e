#pragma once

// Ordinary kriging: a Gaussian process with an unknown constant mean. docs/prediction.md has the equations.
//
// Its answer is a weighted sum of the known outputs, and the weights depend on the inputs alone. So one process serves
// any number of outputs, which it sees only through their Gram matrix.

#include <shrom/core/matrix.hpp>

namespace shrom::nn {

/// The covariance of the outputs at two inputs a and b, which are in units of the lengths, and a distance r apart.
enum class Kernel {
  /// Matern 5/2: (1 + d + d^2 / 3) exp(-d), with d = sqrt(5) r.
  smooth,
  /// Matern 3/2 and a linear trend: (1 + e) exp(-e) + 2 a . b, with e = sqrt(3) r. It suits outputs that drift steadily
  /// and have kinks, and inputs that lie about 0.
  trend
};

struct Covariance {
  Row lengths;          ///< For each input: over what distance the output changes.
  double noise = 1e-6;  ///< The variance of an output about the smooth function, over that of the function.
  Kernel kernel = Kernel::smooth;
};

/// Y Y^T, for outputs Y with one sample a row, once each column's mean is taken off.
[[nodiscard]] Matrix centred_gram(const MatrixView& outputs);

struct CovarianceFit {
  Covariance covariance;
  double cost = 0.0;  ///< Minus twice the log of the posterior, up to a constant. Lower is better.
};

/// The most probable covariance for outputs with this centred Gram matrix. Inputs should have a spread of about 1.
/// The outputs count as `independent_outputs` separate draws against the prior, which favours lengths of about 2.
[[nodiscard]] CovarianceFit fit_covariance(const MatrixView& inputs, const MatrixView& gram,
                                           double independent_outputs = 1.0, Kernel kernel = Kernel::smooth);

class GaussianProcess {
 public:
  /// One sample a row, and at least two. Throws InputError if the sizes do not fit.
  GaussianProcess(const MatrixView& inputs, Covariance covariance);

  struct Answer {
    Row weights;      ///< Of the known outputs. They sum to 1.
    double variance;  ///< Of a new output about the weighted sum, in units of scale().
  };
  [[nodiscard]] Answer operator()(std::span<const double> input) const;
  /// The answer at a sample's own input, from all the other samples. Its own weight is 0.
  [[nodiscard]] Answer without(Index sample) const;

  /// The variance of the function that outputs with this Gram matrix suggest, summed over the outputs.
  [[nodiscard]] double scale(const MatrixView& gram) const;
  /// The inverse of the samples' covariance, less the part that goes into estimating the mean. Times a column of
  /// outputs y, it gives the c for which the answer at x is mean + covariances(x) c.
  [[nodiscard]] const Matrix& precision() const { return precision_; }
  /// The weights of the outputs in that mean.
  [[nodiscard]] const Row& mean_weights() const { return mean_weights_; }
  /// Between an input and each sample's.
  [[nodiscard]] Row covariances(std::span<const double> input) const;

 private:
  Covariance covariance_;
  Matrix scaled_inputs_;
  Matrix precision_;
  Row mean_weights_;
  double mean_variance_;
};

/// One answer, from samples of which some are less to be trusted: each has `extra_noise` on top of the covariance's.
[[nodiscard]] GaussianProcess::Answer krige(const MatrixView& inputs, const Covariance& covariance,
                                            const Row& extra_noise, std::span<const double> input);

}  // namespace shrom::nn
