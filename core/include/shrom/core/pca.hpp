#pragma once

#include <shrom/core/matrix.hpp>

namespace shrom::core {

/// Principal components. The sign of each axis makes its largest element positive.
struct Pca {
  RowF mean;      ///< D.
  MatrixF axes;   ///< D x components, one orthonormal axis a column, by falling variance.
  Row variances;  ///< Along all D axes, with denominator n - 1. Of very wide data, the least share what is left evenly.
};

/// The first `components` principal components of the rows of `data`. Throws InputError without rows.
[[nodiscard]] Pca fit_pca(const MatrixViewF& data, Index components, int threads = 0);

/// The rows' coordinates along the axes: (data - mean) axes.
[[nodiscard]] MatrixF project(const Pca& pca, const MatrixViewF& data, int threads = 0);

}  // namespace shrom::core
