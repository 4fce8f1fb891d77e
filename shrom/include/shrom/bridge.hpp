#pragma once

#include <shrom/chart.hpp>
#include <shrom/nn/mlp.hpp>

namespace shrom {

/// The frames of a group that the bridge goes by, as the input of its chart.
struct BridgeFrames {
  /// A further frame, which shows how fast the shape is changing.
  struct Beyond {
    std::span<const float> shape;  ///< Empty if there is none.
    double lag = 1.0;              ///< From the nearer end of the interval, in intervals.
  };

  std::span<const float> first;
  std::span<const float> last;
  Beyond before;
  Beyond after;
};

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

  /// A bridge from a model of format version 1 reads only the two ends of the interval.
  [[nodiscard]] Index input_width(bool reads_beyond) const;
  /// What the network reads, from the frames in its chart.
  static void write_input(const BridgeFrames& frames, double fraction, std::span<float> input);

  /// The features at each fraction, one a row, from the frames in its chart.
  [[nodiscard]] MatrixF operator()(const BridgeFrames& frames, std::span<const double> fractions,
                                   Tape<float>& tape) const;

  /// Its weight against a plain path that is so uncertain.
  [[nodiscard]] double weight(double uncertainty, Index known_sides) const;
};

}  // namespace shrom
