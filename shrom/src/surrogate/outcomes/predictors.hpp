#pragma once

// One number, or one yes/no outcome, as a function of a campaign's parameters.

#include <shrom/campaign.hpp>

#include "surrogate/outcomes/censored_process.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// How many deviations a band reaches to each side, to hold nine runs in ten.
inline constexpr double band_reach = 1.645;

/// The distribution of a number or of its logarithm.
struct NumberBelief {
  NormalBelief normal;
  bool logarithmic = false;

  /// The value so many deviations above the median.
  [[nodiscard]] double at(double deviations) const;
  [[nodiscard]] double chance_between(double low, double high) const;
};

/// Kriges a number, or its logarithm if that is more likely.
class NumberPredictor {
 public:
  /// Runs whose value is NaN are passed over.
  NumberPredictor(ParameterSpace space, const MatrixView& settings, const Row& values);

  [[nodiscard]] NumberBelief operator()(const Row& setting) const;
  /// Nothing if the number is the same in all runs.
  [[nodiscard]] std::optional<JointBelief> jointly(const MatrixView& settings) const;

 private:
  ParameterSpace space_;
  std::optional<CensoredProcess> process_;
  double constant_ = NAN;  // The answer if there is no process.
  bool logarithmic_ = false;
  double widening_ = 1.0;
};

/// Takes an outcome to be the sign of a smooth function. Up to four variants differ in whether the margins of the runs
/// that say yes, and of those that say no, give its values. They are weighted by how well they predict left-out runs.
class OutcomeClassifier {
 public:
  /// `answers` are 1, 0 or NaN. `margins` are positive, or NaN.
  OutcomeClassifier(ParameterSpace space, const MatrixView& settings, const Row& answers, const Row& margins);

  [[nodiscard]] double chance(const Row& setting) const;
  /// Of the variant with the most weight. If all runs agree, it is of a function that is zero where a run would
  /// come closer to the other answer than any has; or nothing, if they have no margins.
  [[nodiscard]] std::optional<JointBelief> jointly(const MatrixView& settings) const;

 private:
  struct Variant {
    CensoredProcess process;
    double widening = 1.0;
    double log_likelihood = -HUGE_VAL;  ///< Of the runs' answers, each left out in turn.
    double weight = 0.0;
  };
  [[nodiscard]] static Variant calibrated_variant(const CensoredSamples& samples);

  ParameterSpace space_;
  std::vector<Variant> variants_;
  std::optional<CensoredSamples> approach_;  // Only if all runs agree.
  double share_of_yes_ = 0.0;
  double runs_ = 0.0;
};

}  // namespace shrom
#pragma GCC visibility pop
