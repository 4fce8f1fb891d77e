#include <shrom/core/padded.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/sphere.hpp>
#include <shrom/geometry/shape_space.hpp>

#include <numbers>
#include <utility>

namespace shrom::geometry {
namespace {

/// The angle between two SRVFs as they are.
float unaligned_distance(std::span<const float> a, std::span<const float> b, const core::KernelsOf<float>& kernels) {
  const float chord = std::sqrt(kernels.squared_distance(a.data(), b.data(), std::ssize(a)));
  return static_cast<float>(core::angle_of_chord(chord));
}

/// The discrete Fourier transform of n interleaved points x + i y as a matrix, scaled by 1 / sqrt(n) to keep the norm.
/// Its first n columns give the real parts, and the others the imaginary ones.
core::Padded<float> fourier_matrix(Index n) {
  std::vector<float> cosines(n);
  std::vector<float> sines(n);
  for (Index i = 0; i < n; ++i) {
    cosines[i] = static_cast<float>(std::cos(2 * std::numbers::pi * i / n) / std::sqrt(n));
    sines[i] = static_cast<float>(std::sin(2 * std::numbers::pi * i / n) / std::sqrt(n));
  }
  // (x + i y) (cos - i sin) = (x cos + y sin) + i (y cos - x sin).
  core::Padded<float> matrix(2 * n, 2 * n);
  const core::Block<float> entries = matrix.block();
  for (Index i = 0; i < n; ++i) {
    for (Index k = 0; k < n; ++k) {
      const Index phase = i * k % n;
      entries(2 * i, k) = cosines[phase];
      entries(2 * i + 1, k) = sines[phase];
      entries(2 * i, n + k) = -sines[phase];
      entries(2 * i + 1, n + k) = cosines[phase];
    }
  }
  return matrix;
}

/// Fills the table in square tiles, whose rows stay in the cache; only the lower triangle if it is symmetric.
MatrixF tabulate_distances(const MatrixViewF& from, const MatrixViewF& to, bool symmetric, Align mode,
                           const Execution& execution) {
  require(from.cols() == to.cols(), "cannot compare SRVFs of ", from.cols(), " and ", to.cols(), " numbers");
  const Index tile = mode == Align::elastic ? 8 : 64;  // Elastic pairs are slow, so fewer make a task.
  std::vector<std::pair<Index, Index>> corners;
  for (Index i = 0; i < from.rows(); i += tile) {
    for (Index j = 0; j < (symmetric ? i + 1 : to.rows()); j += tile) corners.emplace_back(i, j);
  }
  MatrixF table(from.rows(), to.rows());
  const core::KernelsOf<float>& kernels = core::kernels_of<float>();
  core::parallel_blocks(std::ssize(corners), 1, execution, "distances", [&](Index corner, Index /*end*/) {
    const auto [top, left] = corners[corner];
    const Index bottom = std::min(top + tile, from.rows());
    for (Index j = left; j < std::min(left + tile, to.rows()); ++j) {
      const auto b = row_span(to, j);
      const Index first = symmetric ? std::max(top, j) : top;
      const RowF rigid = mode == Align::rigid ? rigid_distances(from.middleRows(first, bottom - first), b) : RowF();
      for (Index i = first; i < bottom; ++i) {
        const auto a = row_span(from, i);
        if (mode == Align::rigid) {
          table(i, j) = rigid[i - first];
        } else if (mode == Align::elastic) {
          table(i, j) = static_cast<float>(align(a, b, mode).distance);
        } else {
          table(i, j) = unaligned_distance(a, b, kernels);
        }
        if (symmetric) table(j, i) = table(i, j);
      }
    }
  });
  return table;
}

}  // namespace

MatrixF shape_distances(const MatrixViewF& srvfs, Align mode, const Execution& execution) {
  return tabulate_distances(srvfs, srvfs, true, mode, execution);
}

MatrixF shape_distances(const MatrixViewF& from, const MatrixViewF& to, Align mode, const Execution& execution) {
  return tabulate_distances(from, to, false, mode, execution);
}

MatrixF geodesic_path(std::span<const float> a, std::span<const float> b, Index count, Align mode) {
  require(count >= 2, "a path has at least its two ends, but ", count, " shapes were asked for");
  const Row start = as_row(a).cast<double>();
  const Row tangent = core::sphere_log(start, aligned(b, align(a, b, mode)).cast<double>());
  MatrixF path(count, start.size());
  for (Index i = 0; i < count; ++i) {
    path.row(i) =
        core::sphere_exp(start, tangent * (static_cast<double>(i) / static_cast<double>(count - 1))).cast<float>();
  }
  return path;
}

MatrixF srvf_spectrum(const MatrixViewF& srvfs, int threads) {
  constexpr Index rows_a_task = 64;  // Few enough for their transforms to stay in the cache.
  const Index n = srvfs.cols() / 2;
  const core::Padded<float> transform = fourier_matrix(n);
  MatrixF magnitudes(srvfs.rows(), n);
  core::parallel_blocks(srvfs.rows(), rows_a_task, threads, [&](Index begin, Index end) {
    core::Padded<float> product(end - begin, 2 * n);
    core::multiply<float>(srvfs.middleRows(begin, end - begin), transform.block(), product.block());
    const auto parts = product.block().matrix();
    magnitudes.middleRows(begin, end - begin) =
        (parts.leftCols(n).cwiseAbs2() + parts.rightCols(n).cwiseAbs2()).cwiseSqrt();
  });
  return magnitudes;
}

}  // namespace shrom::geometry
