// Stepwise reduction of uncertainty: each run in turn is the candidate that would leave least doubt about all the
// others.

#include "surrogate/outcomes/suggestions.hpp"

#include <shrom/core/random.hpp>

namespace shrom {
namespace {

/// One function that is to be learned, at the candidates.
class Lesson {
 public:
  /// `only_sign` says that all that matters is where it crosses zero. Of a sign z deviations from zero, the doubt is
  /// density(z), and a run reveals the share density(z)^2 / (below(z) below(-z)) of the variance. Of a number, the
  /// doubt is the variance, and a run reveals it all.
  Lesson(JointBelief belief, bool only_sign)
      : covariance_(std::move(belief.covariance)),
        doubt_per_variance_(Row::Ones(covariance_.rows())),
        revealed_(Row::Ones(covariance_.rows())),
        least_variance_(rounding * covariance_.diagonal().maxCoeff()) {
    constexpr double surest = 6;  // Deviations. Further out nothing is left to learn, and the share is 0 / 0.
    for (Index i = 0; only_sign && i < covariance_.rows(); ++i) {
      const double z = std::min(surest, std::abs(belief.mean[i]) / std::sqrt(variance(i)));
      doubt_per_variance_[i] = normal_density(z) / variance(i);
      revealed_[i] = std::pow(normal_density(z), 2) / (normal_below(z) * normal_below(-z));
    }
  }

  /// The doubt that a run at each candidate c would remove: it lowers the variance at x by cov(x, c)^2 / var(c).
  [[nodiscard]] Row gains() const {
    Row gains = doubt_per_variance_ * covariance_.cwiseAbs2();
    for (Index c = 0; c < gains.size(); ++c) gains[c] *= revealed_[c] / variance(c);
    return gains;
  }

  /// What is left to learn once the run is made does not depend on how it comes out.
  void suppose_run(Index candidate) {
    const Row shared = covariance_.row(candidate);
    const Row pull = shared / variance(candidate);
    covariance_ -= shared.transpose() * pull;
  }

 private:
  static constexpr double rounding = 1e-12;  // Of the greatest variance.

  [[nodiscard]] double variance(Index i) const { return std::max(covariance_(i, i), least_variance_); }

  Matrix covariance_;
  Row doubt_per_variance_;
  Row revealed_;
  double least_variance_;
};

/// Of many random settings, those where some outcome is most in doubt. If none is, any of them.
Matrix doubtful_candidates(const QuantityPredictor& subjects, const SearchRegion& region, Index count, Index seed) {
  constexpr Index pool_factor = 8;  // A boundary's band rarely fills less of the region than one part in so many.
  const Matrix pool = region.settings_at(region.random_parts(pool_factor * count, seed));
  core::Random random(seed, "doubtful candidates");
  std::vector<double> priority(pool.rows());
  for (Index i = 0; i < pool.rows(); ++i) {
    double doubt = 0.0;
    for (const QuantityBelief& belief : subjects(pool.row(i))) doubt += belief.gate_chance * (1 - belief.gate_chance);
    priority[i] = doubt / (1 - random.uniform());  // Priority sampling, in proportion to the doubt.
  }
  std::vector<Index> order = core::iota(pool.rows());
  std::ranges::stable_sort(order, std::greater(), [&](Index i) { return priority[i]; });
  return select_rows(pool, std::span(order).first(count));
}

/// Of a function that the runs say nothing about, so that learning it fills the space between them.
Lesson space_filling_lesson(const Outcomes& outcomes, const MatrixView& candidates) {
  const CensoredSamples samples{outcomes.space.to_inputs(outcomes.settings), Row::Zero(outcomes.runs()),
                                Row::Ones(outcomes.runs())};
  return {CensoredProcess::fit(samples).jointly(outcomes.space.to_inputs(candidates)), false};
}

}  // namespace

Matrix suggest_runs(const Outcomes& outcomes, const QuantityPredictor& subjects, const SearchRegion& region,
                    Index count, Index seed) {
  constexpr Index candidate_count = 600;  // Their covariance takes memory as the square, and time as the cube.
  const Matrix candidates = doubtful_candidates(subjects, region, candidate_count, seed);
  std::vector<Lesson> lessons;
  for (Index q = 0; q < std::ssize(subjects.quantities()); ++q) {
    if (std::optional<JointBelief> belief = subjects.jointly(q, candidates))
      lessons.emplace_back(std::move(*belief), subjects.quantities()[q].kind == Quantity::Kind::answer);
  }
  if (lessons.empty()) lessons.push_back(space_filling_lesson(outcomes, candidates));

  std::vector<Index> chosen;
  std::vector<Index> open = core::iota(candidate_count);
  while (std::ssize(chosen) < count && !open.empty()) {
    Row gains = Row::Zero(candidate_count);
    for (const Lesson& lesson : lessons) gains += lesson.gains();
    const Index best = std::ranges::max(open, {}, [&](Index c) { return gains[c]; });
    for (Lesson& lesson : lessons) lesson.suppose_run(best);
    std::erase_if(open, [&](Index c) { return candidates.row(c) == candidates.row(best); });
    chosen.push_back(best);
  }
  return select_rows(candidates, chosen);
}

}  // namespace shrom
