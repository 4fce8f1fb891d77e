// The default path between two frames. docs/interpolation.md explains the method.

#include <shrom/paths.hpp>

#include <numeric>

namespace shrom {
namespace {

double tune(const char* name, double value) {
  const char* v = std::getenv(name);
  return v ? std::atof(v) : value;
}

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
  static const Index neighbours = tune("NB", 12);
  const MatrixF& features = model_.landmarks.features;
  const Index count = features.rows();
  const Index k = std::min(neighbours, count - 1);
  // The squared distance to a point of the line follows from those to its ends, but for a term common to all.
  std::vector<std::array<double, 2>> to_ends(count);
  for (Index l = 0; l < count; ++l) {
    for (const Index end : {0, 1}) to_ends[l][end] = apart(row_span(landmark_curves_, l), row_span(ends, end));
  }
  MatrixF route = MatrixF::Zero(std::ssize(fractions), features.cols());
  std::vector<std::pair<double, Index>> ranked(count);
  for (Index i = 0; i < route.rows(); ++i) {
    for (Index l = 0; l < count; ++l) ranked[l] = {std::lerp(to_ends[l][0], to_ends[l][1], fractions[i]), l};
    std::partial_sort(ranked.begin(), ranked.begin() + k + 1, ranked.end());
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
  const MatrixF route = model_.bridge ? (*model_.bridge)(first, last, asked, tape) : among_landmarks(ends, asked);

  // If its ends do not even resemble the frames, these are shapes that the corpus knows nothing about.
  static const double doubt = tune("DOUBT", 0.25);
  const double miss = (to_inputs(curves_, route.topRows(2), 1) - ends).norm() / ends.norm();
  // And between frames that are nearly alike, the route's own errors outweigh what it knows.
  static const double close = tune("CLOSE", 0.1);
  const double span = apart(row_span(route, 0), row_span(route, 1));
  static const double base = tune("TRUST", 1);
  const auto trust = static_cast<float>(base / (1 + std::pow(miss / doubt, 4)) * span / (span + close * close));

  // What the route misses at a frame is likely missed nearby too, and less so the more the shape has changed: a
  // Gaussian process with an exponential kernel, conditioned on both ends. Time counts as a little change, for
  // frames between which nothing happens.
  static const double memory = tune("MEM", 0.3);
  static const double drift = tune("DRIFT", 0.03);
  const auto kinship = [&](Index i, Index end) {
    const double change = std::sqrt(apart(row_span(route, i), row_span(route, end)));
    return std::exp(-std::hypot(change, drift * (asked[i] - asked[end])) / memory);
  };
  const RowF first_miss = as_row(first) - route.row(0);
  const RowF last_miss = as_row(last) - route.row(1);
  const double shared = kinship(0, 1);
  MatrixF path = great_circle(model_.representation, first, last, fractions);
  for (Index i = 0; i < path.rows(); ++i) {
    if (fractions[i] == 0.0 || fractions[i] == 1.0) continue;
    const double to_first = kinship(i + 2, 0);
    const double to_last = kinship(i + 2, 1);
    const auto weight = [&](double own, double other) {
      return static_cast<float>((own - shared * other) / (1 - shared * shared));
    };
    path.row(i) += trust * (route.row(i + 2) + weight(to_first, to_last) * first_miss +
                            weight(to_last, to_first) * last_miss - path.row(i));
  }
  return path;
}

}  // namespace shrom
