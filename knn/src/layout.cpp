#include <shrom/core/error.hpp>
#include <shrom/core/pca.hpp>
#include <shrom/core/random.hpp>
#include <shrom/knn/edge_sampler.hpp>
#include <shrom/knn/layout.hpp>

#include <algorithm>
#include <cmath>

namespace shrom::knn {
namespace {

/// The forces between points whose affinity is q = 1 / (1 + a s^b) at the squared distance s, in units of the spread.
class LayoutForces {
 public:
  explicit LayoutForces(const Affinity& affinity)
      : a_(static_cast<float>(affinity.a)), b_(static_cast<float>(affinity.b)) {}

  /// Moves x and y towards each other, down the slope of -log q.
  void pull(std::span<float> x, std::span<float> y, float rate) const {
    const float s = squared_gap(x, y);
    if (s <= 0.0F) return;
    const float odds = a_ * std::pow(s, b_);
    const float share = rate * bounded(2 * b_ * odds / (s * (1 + odds)), s);
    for (std::size_t j = 0; j < x.size(); ++j) {
      const float move = share * (y[j] - x[j]);
      x[j] += move;
      y[j] -= move;
    }
  }

  /// Moves x away from y, down the slope of -weight log(1 - q).
  void push(std::span<float> x, std::span<const float> y, float weight, float rate) const {
    constexpr float softening = 1e-3F;  // As in UMAP. The force would be infinite where two points meet.
    const float s = squared_gap(x, y);
    if (s <= 0.0F) return;
    const float share = rate * bounded(weight * 2 * b_ / ((softening + s) * (1 + a_ * std::pow(s, b_))), s);
    for (std::size_t j = 0; j < x.size(); ++j) x[j] += share * (x[j] - y[j]);
  }

 private:
  static float squared_gap(std::span<const float> x, std::span<const float> y) {
    float sum = 0.0F;
    for (std::size_t j = 0; j < x.size(); ++j) sum += (x[j] - y[j]) * (x[j] - y[j]);
    return sum;
  }

  /// A move as a share of the gap, held to UMAP's longest move.
  static float bounded(float share, float s) {
    constexpr float longest_move = 4.0F;
    return std::min(share, longest_move / std::sqrt(s));
  }

  float a_;
  float b_;
};

/// `start`, centred and at the usual size of a layout, and shaken so that no two points coincide and no axis is flat.
MatrixF first_places(const MatrixViewF& start, std::uint64_t seed) {
  constexpr float usual_radius = 5.0F;  // In spreads.
  constexpr double shake = 0.01;
  MatrixF places = start.rowwise() - start.colwise().mean();
  const float radius = places.norm() / std::sqrt(static_cast<float>(places.rows()));
  if (radius > 0.0F) places *= usual_radius / radius;
  core::Random random(seed, "first places");
  for (Index k = 0; k < places.size(); ++k) places.data()[k] += static_cast<float>(shake * random.normal());
  return places;
}

}  // namespace

MatrixF lay_out(std::span<const Edge> edges, const MatrixViewF& start, const LayoutOptions& options,
                const Execution& execution) {
  const Index count = start.rows();
  for (const Edge& edge : edges) {
    require(std::min(edge.from, edge.to) >= 0 && std::max(edge.from, edge.to) < count, "an edge joins ", edge.from,
            " and ", edge.to, ", but the layout has ", count, " points");
  }
  const EdgeSampler sampler(edges);
  const LayoutForces forces(fit_affinity(options.min_dist / options.spread, 1.0));
  MatrixF places = first_places(start, options.seed);

  // Each move builds on the last, so one thread makes them all.
  for (Index step = 0; step < options.steps; ++step) {
    execution.report("layout", step, options.steps);
    const double done = static_cast<double>(step) / static_cast<double>(options.steps);
    // The rate ends in a long tail of small moves, which sort out the nearest neighbours.
    const auto rate = static_cast<float>((1 - done) * (1 - done));
    // Repulsion grows tenfold over the first half, so that clusters can gather before they are kept apart.
    const double repulsion = options.repulsion * std::pow(10.0, std::min(0.0, 2 * done - 1));
    const auto weight = static_cast<float>(repulsion / static_cast<double>(std::max<Index>(1, options.negatives)));
    core::Random random(options.seed, "layout", step);
    for (Index draw = 0; draw < count; ++draw) {
      const auto [head, tail] = sampler.draw(random);
      forces.pull(row_span(places, head), row_span(places, tail), rate);
      for (Index k = 0; k < options.negatives; ++k) {
        forces.push(row_span(places, head), row_span(places, random.below(count)), weight, rate);
      }
    }
  }
  execution.report("layout", options.steps, options.steps);
  const core::Pca axes = core::fit_pca(places, places.cols(), execution.threads);
  return static_cast<float>(options.spread) * core::project(axes, places, execution.threads);
}

RowF settle_among(const MatrixViewF& anchors, std::span<const double> weights, const Affinity& affinity) {
  constexpr int rounds = 10;  // A fixed number keeps the result a smooth function of the weights.
  require(std::ssize(weights) == anchors.rows() && !weights.empty() && std::ranges::max(weights) > 0.0, "each of the ",
          anchors.rows(), " anchors needs a weight, and one must be positive");
  const Matrix points = anchors.cast<double>();
  Row place = points.row(std::ranges::max_element(weights) - weights.begin());
  for (int round = 0; round < rounds; ++round) {
    // Mean shift: the mean of the anchors, each by its weight times its affinity to the place so far.
    Row sum = Row::Zero(points.cols());
    double total = 0.0;
    for (Index i = 0; i < points.rows(); ++i) {
      const double pull = weights[i] / (1 + affinity.a * std::pow((points.row(i) - place).squaredNorm(), affinity.b));
      sum += pull * points.row(i);
      total += pull;
    }
    place = sum / total;
  }
  return place.cast<float>();
}

}  // namespace shrom::knn
