#pragma once

#include <shrom/core/matrix.hpp>

/// 300 x 6, in three overlapping groups by row % 3. A formula, so that the peers could be given the same numbers.
inline shrom::MatrixF three_groups() {
  shrom::MatrixF data(300, 6);
  for (int i = 0; i < 300; ++i) {
    for (int j = 0; j < 6; ++j)
      data(i, j) = static_cast<float>(std::sin(0.37 * i * i + 1.3 * i * j + j) + (i % 3 == j ? 1.2 : 0));
  }
  return data;
}

/// The labels 0, 1, ..., classes - 1, over and over.
inline std::vector<shrom::Index> in_turn(shrom::Index count, shrom::Index classes) {
  std::vector<shrom::Index> labels(count);
  for (shrom::Index i = 0; i < count; ++i) labels[i] = i % classes;
  return labels;
}
