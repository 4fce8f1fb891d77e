// The mean of many curves, and whether they need turning before it is taken.

#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/core/sphere.hpp>
#include <shrom/geometry/fourier.hpp>
#include <shrom/geometry/shape_space.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace shrom::geometry {
namespace {

/// The rows in an order that depends on their values alone.
MatrixF in_order_of_values(const MatrixViewF& srvfs) {
  std::vector<Index> order = core::iota(srvfs.rows());
  std::ranges::sort(order, [&](Index a, Index b) {
    return std::ranges::lexicographical_compare(row_span(srvfs, a), row_span(srvfs, b));
  });
  return select_rows(srvfs, order);
}

/// The row with the least sum of squared distances to the others, within a sample.
RowF most_central_row(const MatrixF& srvfs, Align mode, int threads) {
  constexpr Index most_candidates = 128;  // All their pairs are compared.
  const MatrixF sample = select_rows(srvfs, core::Random(0, "central curve").sample(srvfs.rows(), most_candidates));
  Index best = 0;
  shape_distances(sample, mode, {threads}).rowwise().squaredNorm().minCoeff(&best);
  return sample.row(best);
}

KarcherMean descend_to_mean(RowF mean, const MatrixF& srvfs, Align mode, const Execution& execution) {
  constexpr Index max_rounds = 50;  // Bounds the time where the spread keeps falling slowly.
  // The descent ends once the spread falls by less than this share. Warps are discrete, so elastic distances are
  // coarser.
  const double least_fall = mode == Align::elastic ? 1e-3 : 1e-6;
  // Each part sums its own tangents. The parts depend on the rows alone, so threads do not change the result.
  constexpr Index least_part = 8;
  constexpr Index usual_parts = 256;
  const Index n = srvfs.rows();
  const Index part = std::max(least_part, n / usual_parts);
  KarcherMean best{mean, HUGE_VAL, false};
  for (Index round = 0; round < max_rounds && !best.converged; ++round) {
    execution.report("mean", round, max_rounds);
    const Row centre = mean.cast<double>();
    Matrix tangents = Matrix::Zero((n + part - 1) / part, srvfs.cols());
    Row distances(n);
    core::parallel_blocks(n, part, execution.threads, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        const Alignment alignment = align(row_span(mean, 0), row_span(srvfs, i), mode);
        distances[i] = alignment.distance;
        tangents.row(begin / part) += core::sphere_log(centre, aligned(row_span(srvfs, i), alignment).cast<double>());
      }
    });
    const double spread = distances.norm() / std::sqrt(static_cast<double>(n));
    best.converged = spread >= best.spread * (1 - least_fall);
    if (spread < best.spread) best = {mean, spread, best.converged};
    // The mean moves along the mean of the tangents that point to the aligned rows.
    mean = core::sphere_exp(centre, tangents.colwise().sum() / static_cast<double>(n)).cast<float>();
  }
  execution.report("mean", max_rounds, max_rounds);
  return best;
}

/// The mean of exp(i k a) along the curve, where a is the angle of its tangent. Order k = 2 measures elongation, 3 a
/// likeness to a triangle, and so on. Turning the curve by t multiplies it by exp(i k t).
Complex tangent_moment(std::span<const float> srvf, int order) {
  Complex sum;
  for (std::size_t i = 0; i < srvf.size(); i += 2) {
    const Complex q(srvf[i], srvf[i + 1]);
    const double length = std::norm(q);  // Of this step, as a share of the perimeter.
    if (length == 0.0) continue;
    const Complex tangent = q / std::sqrt(length);
    Complex term = length;
    for (int k = 0; k < order; ++k) term = times(term, tangent);
    sum += term;
  }
  return sum;
}

/// The mean cosine of the angle between two different ones of some plane vectors, weighted by both lengths.
struct PairedCosines {
  double products = 0.0;  ///< The sum of the inner products of all pairs.
  double weights = 0.0;   ///< The same if all pointed one way.

  void add_all_pairs(std::span<const Complex> vectors) {
    Complex earlier;
    double earlier_lengths = 0.0;
    for (const Complex& next : vectors) {
      products += times(earlier, std::conj(next)).real();
      weights += earlier_lengths * std::abs(next);
      earlier += next;
      earlier_lengths += std::abs(next);
    }
  }
  [[nodiscard]] double mean() const { return weights > 0.0 ? products / weights : 1.0; }
};

}  // namespace

KarcherMean karcher_mean(const MatrixViewF& srvfs, Align mode, const Execution& execution) {
  require(srvfs.rows() > 0, "a mean needs at least one shape");
  require(srvfs.allFinite(), "cannot take the mean of SRVFs that are not finite");
  const MatrixF rows = in_order_of_values(srvfs);
  // Warps could fit all curves to the bumps of any one. So they begin from the rigid mean, which is no one curve's.
  const Align first = mode == Align::elastic ? Align::rigid : mode;
  KarcherMean mean = descend_to_mean(most_central_row(rows, first, execution.threads), rows, first, execution);
  if (mode == Align::elastic) mean = descend_to_mean(mean.srvf, rows, mode, execution);
  return mean;
}

MatrixF aligned_to(std::span<const float> target, const MatrixViewF& srvfs, Align mode, const Execution& execution) {
  constexpr Index rows_a_task = 16;
  MatrixF result(srvfs.rows(), srvfs.cols());
  core::parallel_blocks(srvfs.rows(), rows_a_task, execution, "aligning", [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      result.row(i) = aligned(row_span(srvfs, i), align(target, row_span(srvfs, i), mode));
    }
  });
  return result;
}

double direction_agreement(const MatrixViewF& srvfs) {
  constexpr int highest_order = 6;  // Up to hexagons. Higher orders are mostly the roughness of an outline.
  PairedCosines alike;
  // A drop that swings from long to flat changes the sign of its moments. With their angles doubled, it does not.
  PairedCosines but_for_sign;
  std::vector<Complex> moments(srvfs.rows());
  for (int order = 2; order <= highest_order; ++order) {
    for (Index i = 0; i < srvfs.rows(); ++i) moments[i] = tangent_moment(row_span(srvfs, i), order);
    alike.add_all_pairs(moments);
    for (Complex& moment : moments) moment = std::polar(std::abs(moment), 2 * std::arg(moment));
    but_for_sign.add_all_pairs(moments);
  }
  return std::max(alike.mean(), but_for_sign.mean());
}

RowF laid_along_x(std::span<const float> srvf) {
  const Index n = std::ssize(srvf) / 2;
  return aligned(srvf, {.angle = -std::arg(tangent_moment(srvf, 2)) / 2, .warp = {{0, 0}, {n, n}}});
}

}  // namespace shrom::geometry
