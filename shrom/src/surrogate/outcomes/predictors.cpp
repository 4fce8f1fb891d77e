#include "surrogate/outcomes/predictors.hpp"

#include <shrom/core/random.hpp>

#include <algorithm>

namespace shrom {
namespace {

std::vector<Index> runs_with_value(const Row& values) {
  std::vector<Index> rows = core::iota(values.size());
  std::erase_if(rows, [&](Index i) { return !std::isfinite(values[i]); });
  return rows;
}

/// Lets each parameter go by its logarithm or by itself, and returns whether the values should go by theirs.
bool choose_scales(ParameterSpace& space, const MatrixView& settings, const Row& values) {
  constexpr Index most_runs = 50;      // The choice takes a fit for each parameter, and is plain long before this.
  constexpr double least_part = 1e-3;  // Of the greatest value. The logarithm of less may be that of rounding.
  const std::vector<Index> rows = core::Random(0, "scales").sample(values.size(), most_runs);
  const Matrix few_settings = select_rows(settings, rows);
  const Row few = values(rows);
  const Matrix inputs = space.to_inputs(few_settings);
  Matrix gram = nn::centred_gram(few.transpose());
  bool logarithmic = false;
  if (values.minCoeff() > std::max(0.0, least_part * values.maxCoeff())) {
    // Times their geometric mean, the logarithms have a density that compares with the values' own.
    const Row logs = few.array().log();
    const Matrix log_gram = nn::centred_gram(std::exp(logs.mean()) * logs.transpose());
    logarithmic = nn::fit_covariance(inputs, log_gram).cost < nn::fit_covariance(inputs, gram).cost;
    if (logarithmic) gram = log_gram;
  }
  choose_logarithms(space, few_settings, gram);
  return logarithmic;
}

/// By how much the process's deviations fall short. Runs that are left out show a part of it. They still flatter it,
/// since its mean, scale, noise and lengths were fitted to them: Akaike's final prediction error allows for that.
double widening_of(const CensoredProcess& process, const CensoredSamples& samples) {
  const auto runs = static_cast<double>(samples.values.size());
  double squares = 0.0;
  for (Index i = 0; i < samples.values.size(); ++i) {
    const NormalBelief belief = process.without(i);
    squares += std::pow((samples.values[i] - belief.mean) / belief.deviation, 2);
  }
  const auto fitted = static_cast<double>(samples.inputs.cols() + 3);
  return std::sqrt(std::fmax(1.0, squares / runs) * (1 + 2 * fitted / runs));
}

/// The chance of an error under z deviations, by Student's distribution with four degrees of freedom: a solver's
/// numbers have steps and kinks, so that large errors are commoner than a normal distribution has them.
double error_below(double z) {
  constexpr double t_at_band = 2.132;  // Leaves a twentieth above it, so that chances agree with the bands.
  const double sine = std::sin(std::atan(z * t_at_band / band_reach / 2));
  return (1 + sine) * (1 + sine) * (2 - sine) / 4;
}

/// The margins of the runs of one sign, with that sign and a mean size of 1, and NaN for the other runs.
/// Nothing unless they vary.
std::optional<Row> margins_of_side(double sign, const Row& signs, const Row& margins) {
  const Row own = (signs.array() == sign).select(margins, NAN);
  const Row known = own(runs_with_value(own));
  if (known.size() < 2 || known.minCoeff() == known.maxCoeff()) return std::nullopt;
  return sign * own / known.mean();
}

/// The margins less the least of them, as samples. Nothing unless they vary.
std::optional<CensoredSamples> approach_to_other_answer(const MatrixView& inputs, const Row& margins) {
  const Row ones = Row::Ones(margins.size());
  if (!margins_of_side(1, ones, margins)) return std::nullopt;
  CensoredSamples samples = CensoredSamples{inputs, margins, ones}.select(runs_with_value(margins));
  samples.values.array() -= samples.values.minCoeff();
  return samples;
}

}  // namespace

double NumberBelief::at(double deviations) const {
  const double value = normal.mean + deviations * normal.deviation;
  return logarithmic ? std::exp(value) : value;
}

double NumberBelief::chance_between(double low, double high) const {
  if (!(normal.deviation > 0.0)) return at(0) >= low && at(0) <= high ? 1.0 : 0.0;
  const auto z_of = [&](double limit) {
    const double value = logarithmic ? std::log(std::max(limit, 0.0)) : limit;
    return (value - normal.mean) / normal.deviation;
  };
  // Far above the mean, the mirror image keeps the digits that a difference of two numbers near 1 would lose.
  const double side = z_of(low) > 0 ? -1.0 : 1.0;
  return std::max(0.0, side * (error_below(side * z_of(high)) - error_below(side * z_of(low))));
}

NumberPredictor::NumberPredictor(ParameterSpace space, const MatrixView& settings, const Row& values)
    : space_(std::move(space)) {
  const std::vector<Index> rows = runs_with_value(values);
  if (rows.empty()) return;
  Row known = values(rows);
  constant_ = known[0];
  if (known.minCoeff() == known.maxCoeff()) return;

  const Matrix known_settings = select_rows(settings, rows);
  logarithmic_ = choose_scales(space_, known_settings, known);
  if (logarithmic_) known = known.array().log();
  const CensoredSamples samples{space_.to_inputs(known_settings), known, Row::Ones(known.size())};
  process_ = CensoredProcess::fit(samples);
  widening_ = widening_of(*process_, samples);
}

NumberBelief NumberPredictor::operator()(const Row& setting) const {
  if (!process_) return {{constant_, 0.0}};
  const Matrix input = space_.to_inputs(setting);
  const NormalBelief belief = (*process_)(row_span(input, 0));
  return {{belief.mean, widening_ * belief.deviation}, logarithmic_};
}

std::optional<JointBelief> NumberPredictor::jointly(const MatrixView& settings) const {
  if (!process_) return std::nullopt;
  return process_->jointly(space_.to_inputs(settings));
}

OutcomeClassifier::Variant OutcomeClassifier::calibrated_variant(const CensoredSamples& samples) {
  Variant variant{CensoredProcess::fit(samples)};
  Row agreement(samples.signs.size());  // In deviations, towards the true answer.
  for (Index i = 0; i < agreement.size(); ++i) {
    const NormalBelief belief = variant.process.without(i);
    agreement[i] = samples.signs[i] * belief.mean / belief.deviation;
  }
  // Left-out runs may show a variant to be too sure, but are too few to show that it could be surer.
  for (const double widening : {1.0, 1.5, 2.0, 3.0}) {
    const double log_likelihood = (agreement / widening).unaryExpr(&normal_below).array().log().sum();
    if (!(log_likelihood > variant.log_likelihood)) continue;
    variant.widening = widening;
    variant.log_likelihood = log_likelihood;
  }
  return variant;
}

OutcomeClassifier::OutcomeClassifier(ParameterSpace space, const MatrixView& settings, const Row& answers,
                                     const Row& margins)
    : space_(std::move(space)) {
  const std::vector<Index> rows = runs_with_value(answers);
  if (rows.empty()) return;
  const Row known = answers(rows);
  runs_ = static_cast<double>(rows.size());
  share_of_yes_ = known.mean();
  const Matrix inputs = space_.to_inputs(select_rows(settings, rows));
  const Row signs = 2 * known.array() - 1;
  if (known.minCoeff() == known.maxCoeff()) {
    approach_ = approach_to_other_answer(inputs, margins(rows));
    return;
  }

  const auto add_variant = [&](const Row& values) {
    Variant variant = calibrated_variant({inputs, values, signs});
    if (std::isfinite(variant.log_likelihood)) variants_.push_back(std::move(variant));
  };
  const std::optional<Row> of_yes = margins_of_side(1, signs, margins(rows));
  const std::optional<Row> of_no = margins_of_side(-1, signs, margins(rows));
  add_variant(Row::Constant(signs.size(), NAN));
  if (of_yes) add_variant(*of_yes);
  if (of_no) add_variant(*of_no);
  if (of_yes && of_no) add_variant((signs.array() > 0).select(*of_yes, *of_no));

  // Each is weighted by the root of its likelihood. The whole of it would overstate the evidence, since the left-out
  // runs had a say in the lengths.
  constexpr double tempering = 0.5;
  std::ranges::stable_sort(variants_, std::greater(), &Variant::log_likelihood);
  double total = 0.0;
  for (Variant& variant : variants_) {
    variant.weight = std::exp(tempering * (variant.log_likelihood - variants_[0].log_likelihood));
    total += variant.weight;
  }
  for (Variant& variant : variants_) variant.weight /= total;
}

double OutcomeClassifier::chance(const Row& setting) const {
  const Matrix input = space_.to_inputs(setting);
  double chance = variants_.empty() ? share_of_yes_ : 0.0;
  for (const Variant& variant : variants_) {
    const NormalBelief belief = variant.process(row_span(input, 0));
    chance += variant.weight * normal_below(belief.mean / (variant.widening * belief.deviation));
  }
  // Jeffreys's half a run of each answer: n runs cannot vouch for much more than n to 1.
  return (runs_ * chance + 0.5) / (runs_ + 1);
}

std::optional<JointBelief> OutcomeClassifier::jointly(const MatrixView& settings) const {
  if (approach_) {
    // Here the zero is no boundary: anywhere beyond it is as promising as on it.
    JointBelief belief = CensoredProcess::fit(*approach_).jointly(space_.to_inputs(settings));
    belief.mean = belief.mean.cwiseMax(0.0);
    return belief;
  }
  if (variants_.empty()) return std::nullopt;
  JointBelief belief = variants_[0].process.jointly(space_.to_inputs(settings));
  belief.mean /= variants_[0].widening;
  return belief;
}

}  // namespace shrom
