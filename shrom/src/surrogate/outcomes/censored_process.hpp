#pragma once

// Kriging of a function of which some samples show only the sign.
//
// Expectation propagation (Rasmussen and Williams, Gaussian Processes for Machine Learning, section 3.6) stands a
// normal factor, a "site", in for each sign. With no such sample this is plain kriging, and with no other it is a
// classifier.

#include <shrom/nn/gaussian_process.hpp>

#include <numbers>
#include <vector>

#pragma GCC visibility push(hidden)
namespace shrom {

[[nodiscard]] inline double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }
[[nodiscard]] inline double normal_density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi); }

struct NormalBelief {
  double mean;
  double deviation;
};

/// About the function at several inputs together.
struct JointBelief {
  Row mean;
  Matrix covariance;
};

struct CensoredSamples {
  Matrix inputs;  ///< One sample a row.
  Row values;     ///< NaN where only the sign is known.
  Row signs;      ///< 1 or -1. If any value is NaN, both must occur.

  [[nodiscard]] CensoredSamples select(std::span<const Index> rows) const;
};

class CensoredProcess {
 public:
  /// With the most probable covariance, which a bounded sample decides.
  [[nodiscard]] static CensoredProcess fit(const CensoredSamples& samples);

  [[nodiscard]] NormalBelief operator()(std::span<const double> input) const;
  /// At a sample's input, from all the other samples.
  [[nodiscard]] NormalBelief without(Index sample) const;
  [[nodiscard]] JointBelief jointly(const MatrixView& inputs) const;

 private:
  CensoredProcess(const CensoredSamples& samples, const nn::Covariance& covariance);

  void propagate(const Row& signs);
  /// The expectation of f f^T, for the samples' values f.
  [[nodiscard]] Matrix expected_gram() const;
  [[nodiscard]] NormalBelief belief_from(const nn::GaussianProcess::Answer& answer) const;

  Matrix inputs_;
  nn::Covariance covariance_;
  nn::GaussianProcess process_;
  Row values_;                          // Known, or expected.
  std::vector<Index> censored_;         // The samples that show only their sign.
  Matrix censored_covariance_;          // Of their values.
  std::vector<NormalBelief> cavities_;  // Of each, without its own sign.
  double scale_ = 1.0;
};

}  // namespace shrom
#pragma GCC visibility pop
