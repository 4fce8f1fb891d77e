#include "training/data/turned_copies.hpp"

#include <shrom/core/pca.hpp>
#include <shrom/core/random.hpp>

#include <complex>
#include <numbers>

namespace shrom {
namespace {

/// A turn by k / N of a circle moves the seam, which goes by the first harmonic, by k of the N samples. A mirror image
/// is walked the other way round.
void write_turned(const Representation& representation, std::span<const float> features, Index k, bool mirrored,
                  std::span<float> turned) {
  const Index n = representation.options.points;
  const auto turn = std::polar(1.0F, 2 * std::numbers::pi_v<float> * static_cast<float>(k) / static_cast<float>(n));
  for (Index i = 0; i < n; ++i) {
    const Index from = mirrored ? n - 1 - i : i;
    const Index to = (i + k) % n;
    const auto q = turn * std::complex(mirrored ? -features[2 * from] : features[2 * from], features[2 * from + 1]);
    turned[2 * to] = q.real();
    turned[2 * to + 1] = q.imag();
    if (representation.marks_gaps()) turned[2 * n + to] = features[2 * n + from];
  }
}

/// `count` copies, of each row in turn.
MatrixF turn_rows(const MatrixViewF& features, const Representation& representation, Index count) {
  core::Random random(0, "turns");
  MatrixF copies(count, features.cols());
  for (Index i = 0; i < count; ++i) {
    const Index k = random.below(representation.options.points);
    const bool mirrored = random.below(2) == 1;
    write_turned(representation, row_span(features, i % features.rows()), k, mirrored, row_span(copies, i));
  }
  return copies;
}

/// The mean distance of the rows from the plane of the principal components.
double mean_residual(const core::Pca& pca, const MatrixF& rows) {
  const MatrixF centred = rows.rowwise() - pca.mean;
  return (centred - centred * pca.axes * pca.axes.transpose()).rowwise().norm().mean();
}

/// Whether the principal components of half of the shapes hold the other half as well when those are turned.
bool lie_any_way_round(const MatrixViewF& features, const Representation& representation, Index dimension,
                       int threads) {
  constexpr double as_well = 1.1;  // Shapes that have a direction lose several times as much.
  const Chart<float> chart(ChartKind::outline, representation, dimension);
  const Index half = features.rows() / 2;
  const MatrixViewF others = features.bottomRows(half);
  const core::Pca pca = core::fit_pca(to_inputs(chart, features.topRows(half), threads), dimension, threads);
  const double as_given = mean_residual(pca, to_inputs(chart, others, threads));
  const double turned = mean_residual(pca, to_inputs(chart, turn_rows(others, representation, half), threads));
  return turned < as_well * as_given;
}

}  // namespace

MatrixF turned_copies(const MatrixViewF& features, const Representation& representation, const FitOptions& options,
                      int threads) {
  constexpr Index enough = 20'000;  // A network of the default size no longer learns so many by heart.
  constexpr Index fewest = 20;      // To tell by.
  constexpr Index many = 2000;      // They teach enough by themselves, and their slight anisotropy is worth keeping.
  const bool can_turn = options.shortcut && Chart<float>(options.chart, representation, 1).kind == ChartKind::outline &&
                        representation.options.seam == Seam::phase && representation.reference.empty() &&
                        !representation.cosine_spacing && !representation.constraints.has_lines();
  const bool would_help = features.rows() >= fewest && features.rows() < many;
  if (!can_turn || !would_help || !lie_any_way_round(features, representation, options.dim, threads)) return {};
  return turn_rows(features, representation, enough - features.rows());
}

}  // namespace shrom
