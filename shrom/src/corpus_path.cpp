// The default path between two frames. docs/interpolation.md explains the method.

#include <shrom/paths.hpp>

#include <numeric>

namespace shrom {
namespace {

/// The squared distance between two rows.
double apart(std::span<const float> a, std::span<const float> b) {
  return core::kernels().f32.squared_distance(a.data(), b.data(), std::ssize(a));
}

}  // namespace

CorpusPath::CorpusPath(const Model& model, int threads)
    : model_(model), curves_(ChartKind::outline, model.representation, 1) {
  if (!model.bridge) landmark_curves_ = to_inputs(curves_, model.landmarks.features, threads);
}

/// Moves each point of the outline in a straight line, and asks at each moment what the corpus has that looks so.
MatrixF CorpusPath::among_landmarks(const MatrixF& ends, std::span<const double> fractions) const {
  constexpr Index neighbours = 12;
  const MatrixF& features = model_.landmarks.features;
  const Index count = features.rows();
  const Index k = std::min(neighbours, count - 1);
  // The squared distance to a point of the line follows from those to its ends, but for a term common to all.
  std::vector<std::array<double, 2>> to_ends(count);
  for (Index l = 0; l < count; ++l) {
    for (const Index end : {0, 1}) to_ends[l][end] = apart(row_span(landmark_curves_, l), row_span(ends, end));
  }
  MatrixF route = MatrixF::Zero(std::ssize(fractions), features.cols());
  std::vector<std::pair<double, Index>> ranked(k + 1);
  for (Index i = 0; i < route.rows(); ++i) {
    std::ranges::fill(ranked, std::pair(HUGE_VAL, Index{0}));
    for (Index l = 0; l < count; ++l) {
      const double distance = to_ends[l][0] + fractions[i] * (to_ends[l][1] - to_ends[l][0]);
      if (distance >= ranked[k].first) continue;
      ranked[k] = {distance, l};
      for (Index n = k; n > 0 && distance < ranked[n - 1].first; --n) std::swap(ranked[n], ranked[n - 1]);
    }
    // Weights fall to zero at the first landmark that is left out, so the route is continuous.
    double total = 0.0;
    for (Index n = 0; n < std::max<Index>(k, 1); ++n) {
      const double weight = ranked[k].first - ranked[n].first + 1e-12;
      route.row(i) += static_cast<float>(weight) * features.row(ranked[n].second);
      total += weight;
    }
    route.row(i) /= static_cast<float>(total);
  }
  return route;
}

MatrixF CorpusPath::operator()(std::span<const float> first, std::span<const float> last,
                               std::span<const double> fractions) const {
  // The corpus's own route, with its two ends in rows 0 and 1.
  std::vector<double> asked{0.0, 1.0};
  asked.insert(asked.end(), fractions.begin(), fractions.end());
  MatrixF ends(2, curves_.input_width());
  curves_.to_input(first, row_span(ends, 0));
  curves_.to_input(last, row_span(ends, 1));
  Tape<float> tape;
  const bool has_landmarks = model_.landmarks.features.rows() > 0;
  const MatrixF route = model_.bridge   ? (*model_.bridge)(first, last, asked, tape)
                        : has_landmarks ? among_landmarks(ends, asked)
                                        : MatrixF(as_row(first).replicate(std::ssize(asked), 1));  // Adds nothing.

  // If its ends do not even resemble the frames, these are shapes that the corpus knows nothing about.
  constexpr double doubt = 0.25;
  const double miss = (to_inputs(curves_, route.topRows(2), 1) - ends).norm() / ends.norm();
  // And between frames that are nearly alike, the route's own errors outweigh what it knows.
  constexpr double close = 0.07;
  const double span = apart(row_span(route, 0), row_span(route, 1));
  const auto trust = static_cast<float>(span / (span + close * close) / (1 + std::pow(miss / doubt, 4)));

  // What the route misses at a frame is likely missed nearby too, and less so the more the shape has changed: a
  // Gaussian process with an exponential kernel, conditioned on both ends. Time counts as a little change, for
  // frames between which nothing happens.
  constexpr double memory = 0.3;
  constexpr double drift = 0.03;
  const auto kinship = [&](Index i, Index end) {
    const double change = std::sqrt(apart(row_span(route, i), row_span(route, end)));
    return std::exp(-std::hypot(change, drift * (asked[i] - asked[end])) / memory);
  };
  const double shared = kinship(0, 1);

  // Shapes are blended by their steps, in which a blend of outlines is the outline of the blend.
  tape.clear();
  const auto steps_of = [&](std::span<const float> features) {
    RowF steps(curves_.width);
    curves_.to_output(features, row_span(steps, 0));
    return steps;
  };
  const RowF from = steps_of(first);
  const RowF to = steps_of(last);
  const RowF first_miss = from - steps_of(row_span(route, 0));
  const RowF last_miss = to - steps_of(row_span(route, 1));
  const Var<float> path = tape.matrix(std::ssize(fractions), curves_.width);
  for (Index i = 0; i < path.rows(); ++i) {
    auto steps = as_row(path.value.span(i));
    steps = from + static_cast<float>(fractions[i]) * (to - from);
    if (fractions[i] == 0.0 || fractions[i] == 1.0) continue;
    const auto weight = [&](Index end) {
      return static_cast<float>((kinship(i + 2, end) - shared * kinship(i + 2, 1 - end)) / (1 - shared * shared));
    };
    steps += trust * (steps_of(row_span(route, i + 2)) + weight(0) * first_miss + weight(1) * last_miss - steps);
  }
  return curves_.to_features(path).value.matrix();
}

}  // namespace shrom
