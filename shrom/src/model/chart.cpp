#include <shrom/chart.hpp>
#include <shrom/core/parallel.hpp>

#include "training/losses.hpp"

namespace shrom {
namespace {

/// A gap fraction lies between 0 and 1, so its standard deviation is at most this.
constexpr double gap_spread = 0.5;

/// The curve that a network reads has at least so many points, and so many for each dimension of the latent. Averaging
/// it down removes noise, and keeps the first layer small.
constexpr Index least_input_points = 40;
constexpr Index input_points_a_dimension = 4;

/// Writes the steps v = q |q| of an SRVF, and returns the factor that gives their curve the chart's size.
template <class T>
T write_steps(const Chart<T>& chart, const float* q, T* steps) {
  const Index points = chart.curve_width / 2;
  for (Index i = 0; i < points; ++i) {
    const float root = std::sqrt(q[2 * i] * q[2 * i] + q[2 * i + 1] * q[2 * i + 1]);
    steps[2 * i] = q[2 * i] * root;
    steps[2 * i + 1] = q[2 * i + 1] * root;
  }
  // Airfoils of one length have their samples at the same stations, and so differ only linearly.
  constexpr T common_length = 7;  // That of an airfoil of unit area and the usual thickness, 12%.
  if (chart.by_length) return common_length;
  // The area is the integral of x dy, with x taken at the middle of each step.
  constexpr T least_area = T(1e-4);  // Of a curve of unit length. It keeps the factor of a filament finite.
  T x = 0;
  T area = 0;
  for (Index i = 0; i < points; ++i) {
    area += (x + steps[2 * i] / 2) * steps[2 * i + 1];
    x += steps[2 * i];
  }
  return 1 / std::sqrt(std::max(area, least_area));
}

template <class T>
void write_output(const Chart<T>& chart, std::span<const float> features, std::span<T> output) {
  if (chart.kind != ChartKind::outline) {
    std::ranges::copy(features, output.begin());
    return;
  }
  const Index points = chart.curve_width / 2;
  const T scale = write_steps(chart, features.data(), output.data()) * static_cast<T>(points);
  const auto per_gap = static_cast<T>(1 / chart.gap_unit);
  for (Index i = 0; i < chart.curve_width; ++i) output[i] *= scale;
  for (Index i = chart.curve_width; i < chart.width; ++i) output[i] = features[i] * per_gap;
}

template <class T>
void subtract_mean(std::span<T> values) {
  T sum = 0;  // In a fixed order, which Eigen's sum of unaligned memory is not.
  for (const T value : values) sum += value;
  as_row(values).array() -= sum / static_cast<T>(values.size());
}

/// The curve of unit area about its mean point, then the gaps, each averaged over `input_points` stretches.
template <class T>
void write_curve(const Chart<T>& chart, std::span<const float> features, std::span<T> input) {
  const Index points = chart.curve_width / 2;
  const Index bins = chart.input_points;
  const bool has_gaps = chart.width > chart.curve_width;
  thread_local std::vector<T> steps;
  steps.resize(chart.curve_width);
  const T scale = write_steps(chart, features.data(), steps.data());
  T x = 0;
  T y = 0;
  for (Index bin = 0, i = 0; bin < bins; ++bin) {
    const Index end = (bin + 1) * points / bins;
    const T share = T(1) / static_cast<T>(end - i);
    T sum_x = 0;
    T sum_y = 0;
    T sum_gap = 0;
    for (; i < end; ++i) {
      x += steps[2 * i];
      y += steps[2 * i + 1];
      sum_x += x;
      sum_y += y;
      if (has_gaps) sum_gap += features[chart.curve_width + i];
    }
    input[bin] = scale * share * sum_x;
    input[bins + bin] = scale * share * sum_y;
    if (has_gaps) input[2 * bins + bin] = static_cast<T>(gap_spread / chart.gap_unit) * share * sum_gap;
  }
  subtract_mean(input.first(bins));
  subtract_mean(input.subspan(bins, bins));
}

/// The root mean square of the differences from the mean row; 1 if there are none.
template <class T>
T spread_about(const MatrixOf<T>& rows, const RowOf<T>& mean) {
  const double spread = (rows.rowwise() - mean).template cast<double>().norm() / std::sqrt(rows.size());
  constexpr double rounding = 1e-6;  // Of features in single precision.
  return static_cast<T>(spread > rounding ? spread : 1.0);
}

}  // namespace

template <class T>
Chart<T>::Chart(ChartKind chart_kind, const Representation& representation, Index dimension)
    : kind(chart_kind),
      curve_width(representation.curve_width()),
      width(representation.width()),
      on_sphere(representation.on_sphere()),
      by_length(representation.cosine_spacing),
      gap_unit(representation.gap_unit()),
      input_points(
          std::min(representation.options.points, std::max(least_input_points, input_points_a_dimension * dimension))) {
  // The paper's connector is one enormous step, which the outline loss is not made for.
  const bool evenly_sampled_srvf =
      representation.options.kind == FeatureKind::srvf && representation.options.assembly == Assembly::continuous;
  if (kind == ChartKind::outline && !evenly_sampled_srvf) kind = ChartKind::standard;
}

template <class T>
void Chart<T>::standardise(const MatrixViewF& features) {
  if (kind == ChartKind::plain) return;
  input_mean.resize(0);
  MatrixOf<T> inputs(features.rows(), input_width());
  MatrixOf<T> outputs(features.rows(), width);
  for (Index i = 0; i < features.rows(); ++i) {
    to_input(row_span(features, i), row_span(inputs, i));
    write_output(*this, row_span(features, i), row_span(outputs, i));
  }
  input_mean = inputs.colwise().mean();
  input_scale = 1 / spread_about(inputs, input_mean);
  output_mean = outputs.colwise().mean();
  output_scale = RowOf<T>::Constant(width, spread_about(outputs, output_mean));
  if (kind == ChartKind::outline) output_scale.tail(width - curve_width).setConstant(gap_spread);
}

template <class T>
Index Chart<T>::input_width() const {
  return kind != ChartKind::outline ? width : input_points * (width > curve_width ? 3 : 2);
}

template <class T>
void Chart<T>::to_input(std::span<const float> features, std::span<T> input) const {
  if (kind == ChartKind::outline) {
    write_curve(*this, features, input);
  } else {
    std::ranges::copy(features, input.begin());
  }
  if (input_mean.size() > 0) as_row(input) = (as_row(input) - input_mean) * input_scale;
}

template <class T>
void Chart<T>::to_output(std::span<const float> features, std::span<T> output) const {
  write_output(*this, features, output);
  if (output_mean.size() > 0) as_row(output) = (as_row(output) - output_mean).cwiseQuotient(output_scale);
}

template <class T>
Var<T> Chart<T>::loss(Var<T> output, const MatrixViewF& features, std::span<const Index> rows,
                      const OutlineWeights& weights) const {
  if (kind != ChartKind::outline && on_sphere && width == curve_width) {
    // Between unit rows the squared distance is 2 - 2 cos, which needs no scaled copy of the output.
    const Var<T> truth = gather(*output.tape, features, rows);
    const Var<T> answer = restore(output);
    constexpr double least_square = 1e-20;  // Keeps an answer of zeros finite.
    const Var<T> inverse_norms = power(row_dots(answer, answer), -0.5, least_square);
    const Var<T> cosines = multiply(row_dots(answer, truth), inverse_norms);
    return combine(T(2) / static_cast<T>(width), row_dots(truth, truth), T(-2) / static_cast<T>(width), cosines);
  }
  if (kind != ChartKind::outline) {
    const Var<T> squares = squared_distances(to_features(output), gather(*output.tape, features, rows));
    return scale(squares, T(1) / static_cast<T>(width));
  }
  const Var<T> truth = output.tape->matrix(output.rows(), width);
  core::visit_rows(features, rows,
                   [&](Index i, std::span<const float> row) { write_output(*this, row, truth.value.span(i)); });
  return outline_loss(*this, output, truth, weights);
}

template struct Chart<float>;
template struct Chart<double>;

MatrixF to_inputs(const Chart<float>& chart, const MatrixViewF& features, int threads) {
  MatrixF inputs = core::large_matrix(features.rows(), chart.input_width());
  constexpr Index rows_a_task = 256;
  core::parallel_blocks(features.rows(), rows_a_task, threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) chart.to_input(row_span(features, i), row_span(inputs, i));
  });
  return inputs;
}

}  // namespace shrom
