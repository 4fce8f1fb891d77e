#pragma once

// Distances, paths and means of many SRVFs, one a row, under any alignment.

#include <shrom/core/execution.hpp>
#include <shrom/geometry/alignment.hpp>

namespace shrom::geometry {

/// The distance between every two rows: symmetric, with a zero diagonal.
[[nodiscard]] MatrixF shape_distances(const MatrixViewF& srvfs, Align mode, const Execution& execution = {});

/// The distance from every row of `from` to every row of `to`.
[[nodiscard]] MatrixF shape_distances(const MatrixViewF& from, const MatrixViewF& to, Align mode,
                                      const Execution& execution = {});

/// `count` SRVFs at equal steps along the great circle from `a` to the aligned `b`, both included.
/// Throws InputError for fewer than two.
[[nodiscard]] MatrixF geodesic_path(std::span<const float> a, std::span<const float> b, Index count, Align mode);

struct KarcherMean {
  RowF srvf;       ///< The mean, of unit norm.
  double spread;   ///< The root mean square distance to the rows.
  bool converged;  ///< Otherwise the rounds ran out.
};

/// The SRVF with the least sum of squared distances to the rows. It is found by descent from the most central of them,
/// and lies as that one does. The order of the rows changes no bit of it. Throws InputError without rows.
[[nodiscard]] KarcherMean karcher_mean(const MatrixViewF& srvfs, Align mode, const Execution& execution = {});

/// Each row, aligned to `target`.
[[nodiscard]] MatrixF aligned_to(std::span<const float> target, const MatrixViewF& srvfs, Align mode,
                                 const Execution& execution = {});

/// How far the curves agree on a direction: 1 if they all lie alike, or are all symmetric about one axis, and about 0
/// if they lie any way round. Round curves count for little, and start points for nothing. A single curve has 1.
[[nodiscard]] double direction_agreement(const MatrixViewF& srvfs);

/// The curve, turned so that it is longest along x.
[[nodiscard]] RowF laid_along_x(std::span<const float> srvf);

/// For each row, the N magnitudes of the discrete Fourier transform of x + i y, in the usual order of frequencies and
/// of unit norm together. They do not change with the start point or a rotation, which makes them good for retrieval.
[[nodiscard]] MatrixF srvf_spectrum(const MatrixViewF& srvfs, int threads = 0);

}  // namespace shrom::geometry
