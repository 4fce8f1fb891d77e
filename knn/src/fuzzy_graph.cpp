#include <shrom/core/parallel.hpp>
#include <shrom/knn/fuzzy_graph.hpp>

#include <cmath>
#include <numeric>

namespace shrom::knn {
namespace {

using Memberships = Eigen::Array<float, 1, Eigen::Dynamic>;

/// The sigma for which exp(-excess / sigma) sums to `target`, or 0 if the sum exceeds it for every sigma.
/// The sum is convex in the rate 1 / sigma, and so is its logarithm: Newton's method from 0 cannot overshoot.
double bandwidth(const Memberships& excess, double target, Memberships& weights) {
  const auto floor = static_cast<double>((excess == 0.0F).count());
  if (floor >= target) return 0.0;
  const auto others = static_cast<double>(excess.size()) - floor;
  double rate = std::log(others / (target - floor)) * others / excess.sum();
  for (int round = 0; round < 64; ++round) {
    weights = (excess * static_cast<float>(-rate)).max(-60.0F).exp();
    const double sum = weights.sum() - floor;
    const double error = std::log(sum / (target - floor));
    rate += error * sum / (weights * excess).sum();
    if (error < 1e-3) break;  // The step just taken squares the error.
  }
  return 1.0 / rate;
}

/// All that the memberships in one point's neighbourhood depend on.
struct Neighbourhood {
  float rho;
  float sigma;
  float reach;  ///< The distance to the last neighbour.
};

std::vector<Neighbourhood> neighbourhoods(const MatrixF& distances, int threads) {
  const Index others = distances.cols() - 1;
  const double target = std::log2(static_cast<double>(distances.cols()));
  std::vector<Neighbourhood> result(distances.rows());
  core::parallel_blocks(distances.rows(), 1024, threads, [&](Index begin, Index end) {
    Memberships excess(others);
    Memberships weights(others);
    for (Index i = begin; i < end; ++i) {
      const auto row = row_span(distances, i);
      const float rho = *std::upper_bound(row.begin(), row.end() - 1, 0.0F);
      const float unit = row.back() > 0.0F ? row.back() : 1.0F;
      excess = ((distances.row(i).tail(others).array() - rho) / unit).max(0.0F);
      const double least = std::max<double>(1e-3 * distances.row(i).mean(), std::numeric_limits<float>::min());
      result[i] = {rho, static_cast<float>(std::max(unit * bandwidth(excess, target, weights), least)), row.back()};
    }
  });
  return result;
}

/// exp(-x) for x >= 0, and exactly 0 where that is negligible.
void decay(Memberships& x) { x = ((-x.max(0.0F).min(81.0F)).exp() - std::exp(-80.0F)).max(0.0F); }

/// The weight of the edge to each neighbour, or 0 where the other end lists the edge. The search is exact, so a point
/// is among another's neighbours just if it lies within that one's reach, and no list has to be read to find out.
MatrixF edge_weights(const Neighbours& neighbours, int threads) {
  const std::vector<Neighbourhood> around = neighbourhoods(neighbours.distances, threads);
  const Index k = neighbours.indices.cols();
  MatrixF weights(std::ssize(around), k);
  core::parallel_blocks(weights.rows(), 1024, threads, [&](Index begin, Index end) {
    Memberships out(k);
    Memberships back(k);
    Memberships is_mutual(k);
    Memberships is_later(k);
    for (Index i = begin; i < end; ++i) {
      const auto others = row_span(neighbours.indices, i);
      for (Index j = 0; j < k; ++j) {
        const Neighbourhood& other = around[others[j]];
        const float distance = neighbours.distances(i, j);
        bool mutual = distance < other.reach;
        if (distance == other.reach) mutual = std::ranges::count(row_span(neighbours.indices, others[j]), i) > 0;
        back[j] = (distance - other.rho) / other.sigma;
        is_mutual[j] = static_cast<float>(mutual);
        is_later[j] = static_cast<float>(others[j] > i);
      }
      out = (neighbours.distances.row(i).array() - around[i].rho) / around[i].sigma;
      decay(out);
      decay(back);
      weights.row(i) = (1.0F - is_mutual) * out + is_mutual * is_later * (out + back - out * back);
    }
  });
  return weights;
}

std::vector<std::uint64_t> sorted_ends(std::span<const Edge> edges) {
  std::vector<std::uint64_t> ends;
  ends.reserve(edges.size());
  for (const Edge& edge : edges) {
    const auto [low, high] = std::minmax(edge.from, edge.to);
    ends.push_back(static_cast<std::uint64_t>(low) << 32 | high);
  }
  std::sort(ends.begin(), ends.end());
  return ends;
}

}  // namespace

std::vector<Edge> fuzzy_graph(const Neighbours& neighbours, int threads) {
  const auto& indices = neighbours.indices;
  const Index n = indices.rows();
  const Index k = indices.cols();
  require(k >= 2, "a neighbour graph needs k of 2 or more, since k counts the point itself; got ", k);
  const MatrixF weights = edge_weights(neighbours, threads);
  std::vector<Index> starts(n + 1);
  core::parallel_blocks(n, 1024, threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) starts[i + 1] = (weights.row(i).array() > 0.0F).count();
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Edge> edges(starts.back());
  core::parallel_blocks(n, 1024, threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      for (Index j = 1, next = starts[i]; next < starts[i + 1]; ++j) {
        edges[next] = {static_cast<std::int32_t>(i), indices(i, j), weights(i, j)};
        next += weights(i, j) > 0.0F;
      }
    }
  });
  return edges;
}

double edge_jaccard(std::span<const Edge> a, std::span<const Edge> b) {
  const std::vector<std::uint64_t> first = sorted_ends(a);
  const std::vector<std::uint64_t> second = sorted_ends(b);
  std::vector<std::uint64_t> shared;
  std::set_intersection(first.begin(), first.end(), second.begin(), second.end(), std::back_inserter(shared));
  return static_cast<double>(shared.size()) / static_cast<double>(a.size() + b.size() - shared.size());
}

Affinity fit_affinity(double min_dist, double spread) {
  require(spread > 0.0 && std::isfinite(spread), "spread must be positive, got ", spread);
  require(min_dist >= 0.0 && min_dist <= spread, "min_dist must be between 0 and spread (", spread, "), got ",
          min_dist);
  // Gauss-Newton in log(a) and b, with distances in units of the spread. The point at 0 fits whatever they are.
  constexpr int points = 300;
  double log_a = 0.0;
  double b = 1.0;
  for (int round = 0; round < 50; ++round) {
    Eigen::Matrix2d normal = Eigen::Matrix2d::Zero();
    Eigen::Vector2d descent = Eigen::Vector2d::Zero();
    for (int i = 1; i < points; ++i) {
      const double d = 3.0 * i / (points - 1);
      const double q = 1.0 / (1.0 + std::exp(log_a + 2.0 * b * std::log(d)));
      const Eigen::Vector2d slope = -q * (1.0 - q) * Eigen::Vector2d(1.0, 2.0 * std::log(d));
      normal += slope * slope.transpose();
      descent += slope * (std::min(1.0, std::exp(min_dist / spread - d)) - q);
    }
    const double determinant = normal(0, 0) * normal(1, 1) - normal(0, 1) * normal(1, 0);
    log_a += (normal(1, 1) * descent(0) - normal(0, 1) * descent(1)) / determinant;
    b += (normal(0, 0) * descent(1) - normal(1, 0) * descent(0)) / determinant;
  }
  return {std::exp(log_a) / std::pow(spread, 2.0 * b), b};
}

}  // namespace shrom::knn
