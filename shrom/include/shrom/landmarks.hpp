#pragma once

#include <shrom/core/pca.hpp>
#include <shrom/representation.hpp>

namespace shrom {

/// A sample of the corpus that travels with the model.
struct Landmarks {
  MatrixF features;
  core::Pca pca;  ///< The corpus's leading principal components.

  /// The landmark that is nearest to each row in those components.
  [[nodiscard]] std::vector<Index> nearest(const MatrixViewF& rows, int threads = 0) const;
};

}  // namespace shrom
