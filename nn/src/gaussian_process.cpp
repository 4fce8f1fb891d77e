#include <shrom/core/error.hpp>
#include <shrom/nn/gaussian_process.hpp>

#include <Eigen/Cholesky>

#include <algorithm>

namespace shrom::nn {
namespace {

constexpr double trend_variance = 2;

template <class A, class B>
double covariance_of(Kernel kernel, const A& a, const B& b) {
  const double r = (a - b).norm();
  if (kernel == Kernel::trend) {
    const double e = std::sqrt(3.0) * r;
    return (1 + e) * std::exp(-e) + trend_variance * a.dot(b);
  }
  const double d = std::sqrt(5.0) * r;
  return (1 + d + d * d / 3) * std::exp(-d);
}

/// Adds `weight` times the derivative of that by the log of each length.
template <class A, class B>
void add_slopes(Kernel kernel, const A& a, const B& b, double weight, Row& slopes) {
  const auto squares = (a - b).array().square();
  const double r = std::sqrt(squares.sum());
  auto own = slopes.head(a.size()).array();
  if (kernel == Kernel::trend) {
    own += weight * (3 * std::exp(-std::sqrt(3.0) * r) * squares - 2 * trend_variance * a.array() * b.array());
  } else {
    const double d = std::sqrt(5.0) * r;
    own += weight * 5 / 3 * (1 + d) * std::exp(-d) * squares;
  }
}

/// The inputs in units of the lengths.
Matrix scaled(const MatrixView& inputs, const Row& lengths) { return inputs.array().rowwise() / lengths.array(); }

/// What follows from the covariance K of the samples, with 1 for a column of ones.
struct Conditioned {
  Matrix precision;        // P = K^-1 - K^-1 1 1^T K^-1 / (1^T K^-1 1)
  Row mean_weights;        // 1^T K^-1 / (1^T K^-1 1)
  double mean_variance;    // 1 / (1^T K^-1 1)
  double log_determinant;  // Of K.
};

/// Only the lower triangle is set.
Matrix covariance_matrix(const Matrix& points, const Covariance& covariance) {
  const Index n = points.rows();
  Matrix among = covariance.noise * Matrix::Identity(n, n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j <= i; ++j) among(i, j) += covariance_of(covariance.kernel, points.row(i), points.row(j));
  }
  return among;
}

Row covariances_with(const Matrix& points, const Row& point, Kernel kernel) {
  Row result(points.rows());
  for (Index i = 0; i < result.size(); ++i) result[i] = covariance_of(kernel, points.row(i), point);
  return result;
}

/// The variance of an output at an input, before any sample is known.
double prior_variance(const Covariance& covariance, std::span<const double> input) {
  const Row point = scaled(as_row(input), covariance.lengths);
  return covariance_of(covariance.kernel, point, point) + covariance.noise;
}

Conditioned condition(const Matrix& points, const Covariance& covariance) {
  const Index n = points.rows();
  const Eigen::LLT<Matrix> factor(covariance_matrix(points, covariance));
  const Matrix inverse = factor.solve(Matrix::Identity(n, n));
  const Row sums = inverse.colwise().sum();
  const double total = sums.sum();
  return {inverse - sums.transpose() * sums / total, sums / total, 1 / total,
          2 * factor.matrixLLT().diagonal().array().log().sum()};
}

/// The logs of the lengths, and last that of the noise.
Covariance from_logs(const Row& logs, Kernel kernel) {
  return {logs.head(logs.size() - 1).array().exp(), std::exp(logs[logs.size() - 1]), kernel};
}

/// Minus twice the log of the restricted likelihood, with the scale at its best:
///
///     (n - 1) log tr(P G) + log det K + log(1^T K^-1 1).
///
/// Its derivative by any parameter is tr(W dK), with W = P - (n - 1) P G P / tr(P G).
double likelihood_cost(const MatrixView& inputs, const MatrixView& gram, Kernel kernel, const Row& logs,
                       Row& gradient) {
  const Covariance covariance = from_logs(logs, kernel);
  const Matrix points = scaled(inputs, covariance.lengths);
  const Conditioned known = condition(points, covariance);
  const auto freedom = static_cast<double>(inputs.rows() - 1);
  const Matrix weighted = known.precision * gram;
  const double misfit = weighted.trace();
  const Matrix w = known.precision - freedom / misfit * (weighted * known.precision);

  gradient.setZero(logs.size());
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j <= i; ++j)
      add_slopes(kernel, points.row(i), points.row(j), (j < i ? 2 : 1) * w(i, j), gradient);
  }
  gradient[points.cols()] = covariance.noise * w.trace();
  return freedom * std::log(misfit) + known.log_determinant - std::log(known.mean_variance);
}

}  // namespace

Matrix centred_gram(const MatrixView& outputs) {
  const Matrix centred = outputs.rowwise() - outputs.colwise().mean();
  return centred * centred.transpose();
}

/// By resilient propagation: each parameter has a step of its own, which grows while its slope keeps its sign.
CovarianceFit fit_covariance(const MatrixView& inputs, const MatrixView& gram, double independent_outputs,
                             Kernel kernel) {
  constexpr int most_steps = 60;
  constexpr double settled = 0.02;  // Steps of the logs. Lengths that are right to 2% predict as well as any.
  constexpr double growth = 1.2;
  constexpr double shrinkage = 0.5;
  const Index count = inputs.cols() + 1;

  // Normal priors on the logs. With more inputs, each must matter less for samples to resemble one another at all.
  Row typical = Row::Constant(count, std::log(1.5 * std::sqrt(static_cast<double>(std::max<Index>(1, inputs.cols())))));
  Row spread = Row::Constant(count, 1.0);
  typical[count - 1] = std::log(1e-3);
  spread[count - 1] = 3.0;
  const Row lowest = typical - 4 * spread;
  const Row highest = typical + 4 * spread;

  Row logs = typical;
  CovarianceFit best{from_logs(logs, kernel), HUGE_VAL};
  if (!(gram.trace() > 0.0)) return {best.covariance, 0.0};  // The outputs are all the same.
  Row steps = Row::Constant(count, 0.3);
  Row gradient;
  Row last_gradient = Row::Zero(count);
  for (int step = 0; step < most_steps && steps.maxCoeff() > settled; ++step) {
    const Row surprise = (logs - typical).cwiseQuotient(spread);
    const double cost =
        independent_outputs * likelihood_cost(inputs, gram, kernel, logs, gradient) + surprise.squaredNorm();
    gradient = independent_outputs * gradient + 2 * surprise.cwiseQuotient(spread);
    if (cost < best.cost) best = {from_logs(logs, kernel), cost};
    for (Index k = 0; k < count; ++k) {
      if (step > 0) steps[k] = std::min(1.0, steps[k] * (gradient[k] * last_gradient[k] > 0.0 ? growth : shrinkage));
      logs[k] = std::clamp(logs[k] - std::copysign(steps[k], gradient[k]), lowest[k], highest[k]);
    }
    last_gradient = gradient;
  }
  return best;
}

GaussianProcess::GaussianProcess(const MatrixView& inputs, Covariance covariance) : covariance_(std::move(covariance)) {
  require(inputs.rows() >= 2 && inputs.cols() == covariance_.lengths.size(), "a Gaussian process with ",
          covariance_.lengths.size(), " lengths cannot have ", inputs.rows(), " x ", inputs.cols(), " inputs");
  scaled_inputs_ = scaled(inputs, covariance_.lengths);
  Conditioned known = condition(scaled_inputs_, covariance_);
  precision_ = std::move(known.precision);
  mean_weights_ = std::move(known.mean_weights);
  mean_variance_ = known.mean_variance;
}

Row GaussianProcess::covariances(std::span<const double> input) const {
  return covariances_with(scaled_inputs_, scaled(as_row(input), covariance_.lengths), covariance_.kernel);
}

GaussianProcess::Answer GaussianProcess::operator()(std::span<const double> input) const {
  const Row k = covariances(input);
  const Row pulled = k * precision_;
  const double variance =
      prior_variance(covariance_, input) - pulled.dot(k) - 2 * mean_weights_.dot(k) + mean_variance_;
  return {mean_weights_ + pulled, std::max(variance, covariance_.noise)};
}

GaussianProcess::Answer GaussianProcess::without(Index sample) const {
  const double own = precision_(sample, sample);
  Row weights = -precision_.row(sample) / own;
  weights[sample] = 0.0;
  return {weights, 1 / own};
}

double GaussianProcess::scale(const MatrixView& gram) const {
  return precision_.cwiseProduct(gram).sum() / static_cast<double>(precision_.rows() - 1);
}

GaussianProcess::Answer krige(const MatrixView& inputs, const Covariance& covariance, const Row& extra_noise,
                              std::span<const double> input) {
  const Matrix points = scaled(inputs, covariance.lengths);
  Matrix among = covariance_matrix(points, covariance);
  among.diagonal() += extra_noise.transpose();
  Matrix sides = Matrix::Ones(points.rows(), 2);
  sides.col(0) = covariances_with(points, scaled(as_row(input), covariance.lengths), covariance.kernel).transpose();
  const Matrix solved = Eigen::LLT<Matrix>(among).solve(sides);

  // What the weights K^-1 k lack of 1 goes to the mean, whose weights are along K^-1 1.
  const double lack = 1 - solved.col(0).sum();
  const double total = solved.col(1).sum();
  const double variance = prior_variance(covariance, input) - solved.col(0).dot(sides.col(0)) + lack * lack / total;
  return {(solved.col(0) + lack / total * solved.col(1)).transpose(), std::max(variance, covariance.noise)};
}

}  // namespace shrom::nn
