#include <shrom/core/parallel.hpp>
#include <shrom/parameter_map.hpp>

namespace shrom {
namespace {

MatrixF apply(const nn::Mlp<float>& network, const MatrixViewF& inputs, int threads) {
  return map_rows(inputs, network.outputs(), threads,
                  [&](Tape<float>& tape, const MatrixViewF& rows) { return network(tape.constant(rows)); });
}

}  // namespace

Row explained_variance(const MatrixViewF& predicted, const MatrixViewF& truth) {
  const Matrix wide = truth.cast<double>();
  const Row spread = (wide.rowwise() - wide.colwise().mean()).colwise().squaredNorm();
  const Row missed = (predicted.cast<double>() - wide).colwise().squaredNorm();
  return (spread.array() > 0).select(1 - missed.array() / spread.array(), std::nan(""));
}

Matrix parameters_with_time(const Shapes& shapes) {
  Matrix all(shapes.size(), shapes.parameters.cols() + (shapes.time.empty() ? 0 : 1));
  if (shapes.parameters.cols() > 0) all.leftCols(shapes.parameters.cols()) = shapes.parameters;
  if (!shapes.time.empty()) all.rightCols(1) = as_row(std::span(shapes.time)).transpose();
  return all;
}

std::vector<std::string> parameter_names_with_time(const Shapes& shapes) {
  std::vector<std::string> names = shapes.parameter_names;
  if (!shapes.time.empty()) names.emplace_back("time");
  return names;
}

MatrixF ParameterMap::to_inputs(const MatrixView& parameters) const {
  const Row scale = (high.array() > low.array()).select(4 / (high - low).array(), 0.0);
  // Rounded, so that other units, whose last digits differ, give the very same inputs and so the same map.
  constexpr double grain = 0x1p16;
  const Matrix centred = parameters.rowwise() - (low + high) / 2;
  const Matrix scaled = centred.array().rowwise() * scale.array();
  return ((scaled.array() * grain).round() / grain).cast<float>();
}

Matrix ParameterMap::to_parameters(const MatrixViewF& inputs) const {
  return (inputs.cast<double>().array().rowwise() * (high - low).array() / 4).rowwise() + (low + high).array() / 2;
}

ParameterMap::Answer ParameterMap::operator()(const MatrixViewF& inputs, int threads) const {
  Answer answer;
  answer.features.values = map_rows(inputs, chart.width, threads, [&](Tape<float>& tape, const MatrixViewF& rows) {
    return chart.to_features(shape(tape.constant(rows)));
  });
  const Matrix poses = (apply(pose, inputs, threads).cast<double>().array().rowwise() * pose_scale.array()).rowwise() +
                       pose_mean.array();
  const MatrixF logs = apply(error, inputs, threads);
  for (Index i = 0; i < inputs.rows(); ++i) {
    constexpr double log_range = 20;  // Keeps the size finite and positive, however far the input lies outside.
    const double log_size = std::clamp(poses(i, 0), pose_mean[0] - log_range, pose_mean[0] + log_range);
    answer.features.poses.push_back(
        {poses.row(i).segment(1, 2), std::exp(log_size), std::atan2(poses(i, 4), poses(i, 3))});
    answer.errors.push_back(std::min(1.0, error_factor * std::exp(logs(i, 0))));
  }
  return answer;
}

std::vector<double> ParameterMap::distances_to_settings(const MatrixViewF& inputs, int threads) const {
  const MatrixF columns = settings.transpose();
  std::vector<double> distances(inputs.rows());
  constexpr Index rows_a_task = 256;
  core::parallel_blocks(inputs.rows(), rows_a_task, threads, [&](Index begin, Index end) {
    RowF squares(columns.cols());
    for (Index i = begin; i < end; ++i) {
      squares.setZero();
      for (Index j = 0; j < columns.rows(); ++j) squares.array() += (columns.row(j).array() - inputs(i, j)).square();
      distances[i] = std::sqrt(squares.minCoeff());
    }
  });
  return distances;
}

}  // namespace shrom
