#include "surrogate/outcomes/censored_process.hpp"

#include <shrom/core/random.hpp>

#include <Eigen/Cholesky>

#include <algorithm>

namespace shrom {
namespace {

/// The known values, and for each other its sign: the margins are scaled to a mean size of 1.
Row values_or_signs(const CensoredSamples& samples) {
  return samples.values.array().isNaN().select(samples.signs, samples.values);
}

/// The samples that decide the covariance: a seeded choice that gives the rarer sign up to half of the places.
std::vector<Index> samples_for_covariance(const Row& signs) {
  constexpr std::size_t most = 80;  // Ten to each length of a large campaign; each step takes time as their cube.
  std::vector<Index> order = core::iota(signs.size());
  if (order.size() <= most) return order;
  core::Random(0, "covariance").shuffle(order);
  std::vector<Index> turn(order.size());
  Index positives = 0;
  Index negatives = 0;
  for (const Index i : order) turn[i] = signs[i] > 0 ? positives++ : negatives++;
  std::ranges::stable_sort(order, {}, [&](Index i) { return turn[i]; });
  order.resize(most);
  return order;
}

/// The mean and deviation of the part of a normal distribution that has this sign.
NormalBelief truncated_to(double sign, const NormalBelief& belief) {
  constexpr double furthest = -20;  // Deviations. Much further out, the chance underflows.
  const double z = std::max(furthest, sign * belief.mean / belief.deviation);
  const double hazard = normal_density(z) / normal_below(z);
  return {belief.mean + sign * hazard * belief.deviation, belief.deviation * std::sqrt(1 - hazard * (hazard + z))};
}

/// Between the rows of `inputs` and the process's samples.
Matrix covariances_with(const nn::GaussianProcess& process, const MatrixView& inputs) {
  Matrix result(inputs.rows(), process.precision().rows());
  for (Index i = 0; i < inputs.rows(); ++i) result.row(i) = process.covariances(row_span(inputs, i));
  return result;
}

}  // namespace

CensoredSamples CensoredSamples::select(std::span<const Index> rows) const {
  const std::vector<Index> listed(rows.begin(), rows.end());
  return {select_rows(inputs, rows), values(listed), signs(listed)};
}

/// By expectation and maximisation: the covariance is fitted to what the last one made of the censored values.
CensoredProcess CensoredProcess::fit(const CensoredSamples& samples) {
  constexpr int rounds = 3;  // The lengths move most in the first few.
  const CensoredSamples few = samples.select(samples_for_covariance(samples.signs));
  nn::Covariance covariance =
      nn::fit_covariance(few.inputs, nn::centred_gram(values_or_signs(few).transpose())).covariance;
  for (int round = 0; round < rounds && few.values.hasNaN(); ++round)
    covariance = nn::fit_covariance(few.inputs, CensoredProcess(few, covariance).expected_gram()).covariance;
  return {samples, covariance};
}

CensoredProcess::CensoredProcess(const CensoredSamples& samples, const nn::Covariance& covariance)
    : inputs_(samples.inputs),
      covariance_(covariance),
      process_(samples.inputs, covariance),
      values_(values_or_signs(samples)) {
  for (Index i = 0; i < values_.size(); ++i) {
    if (std::isnan(samples.values[i])) censored_.push_back(i);
  }
  censored_covariance_.setZero(std::ssize(censored_), std::ssize(censored_));
  if (censored_.empty()) {
    const double scale = process_.scale(expected_gram());
    if (scale > 0.0) scale_ = scale;  // Equal values say nothing of it.
  } else {
    propagate(samples.signs);
  }
}

/// With P the samples' precision, and sites of precision t and mean n / t, the censored values c have, given the known
/// ones k, the covariance S = (P_cc + diag t)^-1 and the mean S (n - P_ck f_k).
void CensoredProcess::propagate(const Row& signs) {
  constexpr int sweeps = 25;
  constexpr double damping = 0.5;           // All sites move at once, and would overshoot.
  constexpr double least_precision = 1e-8;  // Keeps a site that says nothing from dividing by zero.
  const Index count = std::ssize(censored_);
  const bool has_scale = count < values_.size();  // Signs alone say nothing of it.
  Row known = values_;
  known(censored_).setZero();
  const Matrix own_precision = process_.precision()(censored_, censored_);
  const Row pull_of_known = Row(known * process_.precision())(censored_);

  Row site_precision = Row::Ones(count);
  Row site_pull = values_(censored_);
  cavities_.resize(count);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    if (has_scale) scale_ = process_.scale(expected_gram());
    Matrix precision = own_precision / scale_;
    precision.diagonal() += site_precision.transpose();
    censored_covariance_ = precision.llt().solve(Matrix::Identity(count, count));
    const Row means = (site_pull - pull_of_known / scale_) * censored_covariance_;
    values_(censored_) = means;

    // Each site becomes what takes the belief without it to the mean and variance that the true sign would give.
    for (Index c = 0; c < count; ++c) {
      const double variance = censored_covariance_(c, c);
      const double cavity_precision = std::max(least_precision, 1 / variance - site_precision[c]);
      const double cavity_pull = means[c] / variance - site_pull[c];
      cavities_[c] = {cavity_pull / cavity_precision, 1 / std::sqrt(cavity_precision)};
      const NormalBelief wanted = truncated_to(signs[censored_[c]], cavities_[c]);
      const double wanted_precision = 1 / (wanted.deviation * wanted.deviation);
      site_precision[c] = std::lerp(site_precision[c], wanted_precision - cavity_precision, damping);
      site_pull[c] = std::lerp(site_pull[c], wanted.mean * wanted_precision - cavity_pull, damping);
    }
  }
}

Matrix CensoredProcess::expected_gram() const {
  Matrix gram = nn::centred_gram(values_.transpose());
  gram(censored_, censored_) += censored_covariance_;
  return gram;
}

NormalBelief CensoredProcess::belief_from(const nn::GaussianProcess::Answer& answer) const {
  const Row of_censored = answer.weights(censored_);
  const double inherited = censored_.empty() ? 0.0 : (of_censored * censored_covariance_).dot(of_censored);
  return {answer.weights.dot(values_), std::sqrt(scale_ * answer.variance + inherited)};
}

NormalBelief CensoredProcess::operator()(std::span<const double> input) const { return belief_from(process_(input)); }

NormalBelief CensoredProcess::without(Index sample) const {
  const auto found = std::ranges::find(censored_, sample);
  return found != censored_.end() ? cavities_[found - censored_.begin()] : belief_from(process_.without(sample));
}

/// The errors f(x) - W f of kriging with weights W have the covariance K_xx - W K_sx - K_xs W^T + W K_ss W^T.
JointBelief CensoredProcess::jointly(const MatrixView& inputs) const {
  Matrix weights(inputs.rows(), values_.size());
  for (Index i = 0; i < inputs.rows(); ++i) weights.row(i) = process_(row_span(inputs, i)).weights;
  Matrix among_samples = covariances_with(process_, inputs_);
  among_samples.diagonal().array() += covariance_.noise;
  among_samples(censored_, censored_) += censored_covariance_ / scale_;
  const Matrix across = weights * covariances_with(process_, inputs).transpose();

  Matrix errors = covariances_with(nn::GaussianProcess(inputs, covariance_), inputs);
  errors.diagonal().array() += covariance_.noise;
  errors += weights * among_samples * weights.transpose() - across - across.transpose();
  return {values_ * weights.transpose(), scale_ * errors};
}

}  // namespace shrom
