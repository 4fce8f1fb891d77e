#include <shrom/core/parallel.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/eval/kmeans.hpp>
#include <shrom/eval/rings.hpp>

#include "ellipse_fit.hpp"

#include <numeric>

namespace shrom::eval {
namespace {

// The points are centred and have unit spread, so lengths below are fractions of that.

using Rings = std::vector<Ring>;
using Values = Cloud::Values;
using Table = Eigen::ArrayXXd;  ///< Points x rings.

Cloud part_of(const Cloud& cloud, Index count, core::Random random) {
  const std::vector<Index> rows = random.sample(cloud.x.size(), count);
  return {cloud.x(rows), cloud.y(rows)};
}

Table distance_table(const Rings& rings, const Cloud& cloud) {
  Table distances(cloud.x.size(), std::ssize(rings));
  for (Index c = 0; c < distances.cols(); ++c) distances.col(c) = distances_from(rings[c], cloud);
  return distances;
}

Table fuzzy_memberships(const Table& distances) {
  const Table closeness = (distances.square() + 1e-12).inverse();
  const Values total = closeness.rowwise().sum();
  return closeness.colwise() / total;
}

void fuzzy_c_means(Rings& rings, const Cloud& cloud, int max_rounds) {
  double before = HUGE_VAL;
  for (int round = 0; round < max_rounds; ++round) {
    const Table distances = distance_table(rings, cloud);
    const Table weights = fuzzy_memberships(distances).square();
    const double objective = (weights * distances.square()).sum();
    if (std::abs(before - objective) < 1e-4 * objective) return;
    before = objective;
    for (Index c = 0; c < weights.cols(); ++c) rings[c] = improved(rings[c], cloud, weights.col(c));
  }
}

/// The Bayesian information criterion, halved, for points spread evenly along the rings with normal noise across.
double information_criterion(const Rings& rings, const Cloud& cloud) {
  const Table distances = distance_table(rings, cloud);
  const Values nearest = distances.rowwise().minCoeff();
  const auto n = static_cast<double>(nearest.size());
  Values density = Values::Constant(nearest.size(), 1e-9);
  for (Index c = 0; c < distances.cols(); ++c) {
    const Values own = (distances.col(c) == nearest).cast<double>();
    const double variance = ((own * nearest.square()).sum() + 1e-4) / (own.sum() + 1);
    density += own.mean() / (circumference(rings[c]) * std::sqrt(variance)) *
               (distances.col(c).square() / (-2 * variance)).exp();
  }
  constexpr double parameters_a_ring = 7;
  return parameters_a_ring / 2 * static_cast<double>(rings.size()) * std::log(n) - density.log().sum();
}

/// Rings through bands of the Mahalanobis radius: bands of equal counts, or those that k-means finds.
Rings concentric_start(const Cloud& cloud, Index k, bool equal_counts) {
  const Index n = cloud.x.size();
  const Values x = cloud.x - cloud.x.mean();
  const Values y = cloud.y - cloud.y.mean();
  const Values form = y.square().mean() * x.square() - 2 * (x * y).mean() * x * y + x.square().mean() * y.square();
  const MatrixF radii = form.max(0.0).sqrt().cast<float>();
  std::vector<Index> order = core::iota(n);
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return radii(a) < radii(b); });
  const std::vector<Index> labels = equal_counts ? order : kmeans(radii, {.k = k, .starts = 3}, 1).labels;
  std::vector<std::vector<Index>> bands(k);
  for (Index i = 0; i < n; ++i) bands[equal_counts ? i * k / n : labels[order[i]]].push_back(order[i]);
  Rings rings;
  for (const std::vector<Index>& band : bands) {
    Ring circle{{}, 2.0};
    circle.foci << -0.1, 0.0, 0.1, 0.0;
    rings.push_back(ring_through(cloud, band).value_or(circle));
  }
  return rings;
}

/// Adds one ring after another: of many ellipses through points that are still far from every ring, the one that
/// passes within about `width` of the most.
Rings consensus_start(const Cloud& cloud, Index k, double width, core::Random random) {
  const Cloud few = part_of(cloud, 300, {random.bits(), "few"});
  const auto closeness = [&](const Ring& ring, const Cloud& points) -> Values {
    return (1 + (distances_from(ring, points) / width).square()).inverse();
  };
  Rings rings;
  Values open = Values::Ones(cloud.x.size());  // How far each point is from being explained.
  Values few_open = Values::Ones(few.x.size());
  while (std::ssize(rings) < k) {
    std::vector<double> running(open.size());
    const Values chances = open.square().square();
    std::partial_sum(chances.begin(), chances.end(), running.begin());
    const auto gain = [&](const Ring& ring, const Cloud& points, const Values& still_open) {
      return (closeness(ring, points) * still_open).mean() - 0.2 * width * circumference(ring);
    };
    std::vector<std::pair<double, Ring>> trials;
    for (int trial = 0; trial < 1000; ++trial) {
      std::array<Index, 5> points{};
      for (Index& point : points) {
        point =
            std::upper_bound(running.begin(), running.end() - 1, random.uniform() * running.back()) - running.begin();
      }
      if (const auto ring = ring_through(cloud, points)) trials.emplace_back(-gain(*ring, few, few_open), *ring);
    }
    if (trials.empty()) return concentric_start(cloud, k, true);
    std::ranges::stable_sort(trials, {}, &std::pair<double, Ring>::first);
    trials.resize(std::min<std::size_t>(trials.size(), 6));
    for (auto& [loss, ring] : trials) {
      for (int round = 0; round < 10; ++round) ring = improved(ring, cloud, closeness(ring, cloud).square() * open);
      loss = -gain(ring, cloud, open);
    }
    rings.push_back(std::ranges::min(trials, {}, &std::pair<double, Ring>::first).second);
    open *= (1 - closeness(rings.back(), cloud)).square();
    few_open *= (1 - closeness(rings.back(), few)).square();
  }
  return rings;
}

Rings likeliest_rings(const Cloud& cloud, Index fewest, Index most, std::uint64_t seed, int threads) {
  constexpr std::array widths{0.015, 0.03, 0.06};
  constexpr Index starts = 2 + 2 * widths.size();
  const Index counts = most - fewest + 1;
  std::vector<std::pair<double, Rings>> results(starts * counts);
  core::parallel_for(starts, threads, [&](Index start) {
    const Rings found = start < 2 ? Rings()
                                  : consensus_start(cloud, most, widths[start % widths.size()],
                                                    {seed, "rings", static_cast<std::uint64_t>(start)});
    for (Index k = fewest; k <= most; ++k) {
      Rings rings = start < 2 ? concentric_start(cloud, k, start == 0) : Rings(found.begin(), found.begin() + k);
      fuzzy_c_means(rings, cloud, 50);
      results[start * counts + k - fewest] = {information_criterion(rings, cloud), rings};
    }
  });
  return std::ranges::min(results, {}, &std::pair<double, Rings>::first).second;
}

}  // namespace

double hollowness(const MatrixViewF& points) {
  const core::Pca pca = core::fit_pca(points, std::min<Index>(2, points.cols()), 1);
  const Matrix plane = core::project(pca, points, 1).cast<double>();
  const Row scales = pca.variances.head(plane.cols()).cwiseSqrt().cwiseMax(1e-30);
  std::vector<double> radii(plane.rows());
  for (Index i = 0; i < plane.rows(); ++i) radii[i] = plane.row(i).cwiseQuotient(scales).norm();
  return core::quantile(radii, 0.1) / core::median(radii);
}

RingClustering cluster_rings(const MatrixViewF& points, Index k, std::uint64_t seed, int threads) {
  require(points.cols() == 2, "rings lie in a plane, and these points have ", points.cols(), " coordinates");
  require(k >= 0 && points.rows() >= 6 * std::max<Index>(k, 1), "cannot fit ", std::max<Index>(k, 1), " rings to ",
          points.rows(), " points: each takes 6");
  require(points.allFinite(), "ring clustering was given a value that is not finite");
  const core::Pca pca = core::fit_pca(points, 0, threads);
  require(pca.variances[1] > 1e-12 * pca.variances[0], "the points lie on one line, so no ring fits them");
  const Eigen::RowVector2d centre = pca.mean.cast<double>();
  const double spread = std::sqrt(pca.variances.sum());
  const Cloud cloud{(points.col(0).cast<double>().array() - centre.x()) / spread,
                    (points.col(1).cast<double>().array() - centre.y()) / spread};

  const Cloud sample = part_of(cloud, std::max<Index>(1500, 100 * k), {seed, "ring sample"});
  Rings rings =
      likeliest_rings(sample, k > 0 ? k : 1, k > 0 ? k : std::min<Index>(8, points.rows() / 6), seed, threads);
  fuzzy_c_means(rings, cloud, 10);
  std::ranges::stable_sort(rings, {}, &Ring::length);

  const Table distances = distance_table(rings, cloud);
  RingClustering result{rings, fuzzy_memberships(distances).matrix(), std::vector<Index>(points.rows()), {}};
  for (Index i = 0; i < points.rows(); ++i)
    result.distances.push_back(spread * distances.row(i).minCoeff(&result.labels[i]));
  for (Ring& ring : result.rings) {
    ring.foci = (spread * ring.foci).rowwise() + centre;
    ring.length *= spread;
  }
  return result;
}

}  // namespace shrom::eval
