#pragma once

#include <shrom/autodiff/dual.hpp>
#include <shrom/core/memory.hpp>
#include <shrom/representation.hpp>

namespace shrom {

using autodiff::Tape;
using autodiff::Var;

enum class ChartKind {
  plain,     ///< Networks read and write the features themselves, as in the papers.
  standard,  ///< The same, less their mean and over one common scale.
  outline    ///< Networks read the curve and write its steps, for a shape of unit area. For SRVFs only.
};

inline constexpr const char* chart_names = "plain|standard|outline";

/// How much each part of the outline loss counts; see docs/method.md.
struct OutlineWeights {
  /// A point's error along the outline, against its error across it. More holds each point to its own place.
  double slide = 0.2;
  /// The squared error of the steps from point to point. More favours true tangents over true area.
  double steps = 0.3;
  /// The squared error of the gap fractions. More favours parting the bodies in the right places.
  double gaps = 1.0;
};

/// The coordinates in which a network sees features, and the error of what it answers.
///
/// The SRVF is the right metric but a poor input and output. As a derivative it is mostly noise, and an average of
/// SRVFs is not the SRVF of an average outline, since the inverse squares it. Curves and their steps have neither
/// fault, so the outline chart lets the network work on those.
template <class T>
struct Chart {
  ChartKind kind = ChartKind::plain;
  Index curve_width = 0;   ///< The features of the curve. Any gap fractions follow them.
  Index width = 0;         ///< All features, and so the outputs of a network.
  bool on_sphere = false;  ///< Whether the curve's features have unit norm.
  bool by_length = false;  ///< Whether the outline chart gives curves one length, in place of unit area.
  double gap_unit = 0.0;   ///< The feature of a step that is all connector.
  Index input_points = 0;  ///< In the outline chart, the curve is averaged down to this many points.
  RowOf<T> input_mean;     ///< Empty in the plain chart, as are the two rows below.
  T input_scale = 1;       ///< A network reads (input - input_mean) input_scale.
  RowOf<T> output_mean;    ///< It writes (output - output_mean) / output_scale.
  RowOf<T> output_scale;

  Chart() = default;
  /// A chart without standardisation yet.
  Chart(ChartKind chart_kind, const Representation& representation, Index dimension);
  /// Takes the standardisation from a sample of the corpus.
  void standardise(const MatrixViewF& features);

  [[nodiscard]] Index input_width() const;
  /// What a network reads for these features.
  void to_input(std::span<const float> features, std::span<T> input) const;
  /// What it should write.
  void to_output(std::span<const float> features, std::span<T> output) const;

  /// The features that a network's output, a Var or a Dual, stands for.
  template <class V>
  V to_features(V output) const {
    const V all = restore(output);
    if (!on_sphere) return all;
    V curve = columns(all, 0, curve_width);
    if (kind == ChartKind::outline) {
      // Each step v becomes q = v / sqrt(|v|) = v (|v|^2)^(-1/4).
      constexpr double least_square = 1e-12;  // Keeps a step of no length finite.
      const V squared_lengths = pair_sums(multiply(curve, curve));
      curve = multiply(curve, power(squared_lengths, -0.25, least_square));
    }
    curve = unit_rows(curve);
    if (width == curve_width) return curve;
    const V gaps = columns(all, curve_width, width - curve_width);
    return beside(curve, kind == ChartKind::outline ? scale(gaps, static_cast<T>(gap_unit)) : gaps);
  }

  /// A column with the error of each row of `output`, against the listed rows of `features`: the mean squared
  /// error of the features, or in the outline chart, which must be standardised, about 1 - IoU.
  Var<T> loss(Var<T> output, const MatrixViewF& features, std::span<const Index> rows,
              const OutlineWeights& weights) const;

 private:
  template <class V>
  V restore(V output) const {
    return output_scale.size() > 0 ? scale_columns(output, output_scale, output_mean) : output;
  }
};

/// The network's input for each row of features.
[[nodiscard]] MatrixF to_inputs(const Chart<float>& chart, const MatrixViewF& features, int threads);

/// The listed rows of a matrix, as a constant on the tape.
template <class T>
Var<T> gather(Tape<T>& tape, const MatrixViewF& matrix, std::span<const Index> rows) {
  const Var<T> gathered = tape.matrix(std::ssize(rows), matrix.cols());
  core::visit_rows(matrix, rows, [&](Index i, std::span<const float> row) {
    std::copy(row.begin(), row.end(), gathered.value.row(i));
  });
  return gathered;
}

}  // namespace shrom
