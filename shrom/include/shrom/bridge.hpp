#pragma once

#include <shrom/chart.hpp>
#include <shrom/nn/mlp.hpp>

namespace shrom {

/// What the corpus's films do between two frames: a network from the first shape of a group of bodies, its last shape,
/// and the fraction of the time between them, to its shape at that moment. It learns route and timing together, and
/// knows no unit of time.
struct Bridge {
  /// The uncertainty of the plain path, as a part of the group's size, at each column of `trust`.
  static constexpr std::array uncertainties{0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064};

  Chart<float> chart;
  nn::Mlp<float> network;
  /// The weight that it has earned against the plain path. The row is the number of sides of the interval on which
  /// that path has further frames to go by. Models of release 0.2.0 have none.
  std::optional<MatrixF> trust;

  [[nodiscard]] Index input_width() const;
  /// What the network reads, from the two shapes in its chart.
  static void write_input(std::span<const float> first, std::span<const float> last, double fraction,
                          std::span<float> input);

  /// The features at each fraction, one a row.
  [[nodiscard]] MatrixF operator()(std::span<const float> first, std::span<const float> last,
                                   std::span<const double> fractions, Tape<float>& tape) const;

  /// Its weight against a plain path that is so uncertain.
  [[nodiscard]] double weight(double uncertainty, Index known_sides) const;
};

}  // namespace shrom
