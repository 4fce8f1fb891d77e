#pragma once

#include <shrom/core/matrix.hpp>

namespace shrom::core {

/// Principal components. The sign of each axis makes its largest element positive.
struct Pca {
  RowF mean;     ///< The mean of each of the D columns.
  MatrixF axes;  ///< D x components, one orthonormal axis a column, by falling variance.
  /// Along all D axes, with denominator n - 1. For very wide data only the leading ones are computed, and the others
  /// share the remaining variance evenly.
  Row variances;
};

/// The first `components` principal components of the rows of `data`. Throws InputError without rows.
[[nodiscard]] Pca fit_pca(const MatrixViewF& data, Index components, int threads = 0);

/// The rows' coordinates along the axes: (data - mean) axes. Throws InputError unless the data has D columns.
[[nodiscard]] MatrixF project(const Pca& pca, const MatrixViewF& data, int threads = 0);

}  // namespace shrom::core
