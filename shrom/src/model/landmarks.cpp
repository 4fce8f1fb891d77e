#include <shrom/core/padded.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/landmarks.hpp>

namespace shrom {

std::vector<Index> Landmarks::nearest(const MatrixViewF& rows, int threads) const {
  // The nearest l to x has the largest x . l - |l|^2 / 2: one product, with a column of ones beside x.
  const Index components = pca.axes.cols();
  const MatrixF own = core::project(pca, features, threads);
  core::Padded<float> table(components + 1, features.rows());
  table.block().matrix() << own.transpose(), -0.5F * own.rowwise().squaredNorm().transpose();
  MatrixF queries(rows.rows(), components + 1);
  queries << core::project(pca, rows, threads), MatrixF::Ones(rows.rows(), 1);

  std::vector<Index> found(rows.rows());
  constexpr Index rows_a_task = 512;
  core::parallel_blocks(rows.rows(), rows_a_task, threads, [&](Index begin, Index end) {
    constexpr Index block = 8;  // Few, since each row has a score for every landmark.
    core::Padded<float> scores(block, features.rows());
    for (Index first = begin; first < end; first += block) {
      const Index count = std::min(block, end - first);
      core::multiply<float>(queries.middleRows(first, count), std::as_const(table).block(), scores.block());
      for (Index i = 0; i < count; ++i) {
        const std::span<float> row = scores.block().span(i);
        const auto best = std::ranges::find(row, as_row(row).maxCoeff());
        found[first + i] = best == row.end() ? 0 : best - row.begin();  // NaN is found nowhere.
      }
    }
  });
  return found;
}

}  // namespace shrom
