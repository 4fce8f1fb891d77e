#include "interpolation/paths.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/core/spline.hpp>
#include <shrom/nn/descent.hpp>

namespace shrom {
namespace {

/// Natural splines over the runs of anchors with one number of bodies, and straight lines from run to run.
Row piecewise_code(const Anchors& anchors, const Matrix& codes, double t, std::map<Index, core::Spline>& runs) {
  const auto same = [&](Index i) { return anchors.bodies[i] == anchors.bodies[i + 1]; };
  const Index interval = core::interval_of(anchors.times, t);
  Index first = interval;
  Index last = interval + 1;
  while (same(interval) && first > 0 && same(first - 1)) --first;
  if (!runs.contains(first)) {
    while (same(interval) && last + 1 < codes.rows() && same(last)) ++last;
    runs[first] = core::natural_spline(std::span(anchors.times).subspan(first, last + 1 - first),
                                       codes.middleRows(first, last + 1 - first));
  }
  return runs[first](t);
}

MatrixF spline_codes(Scheme scheme, const Anchors& anchors, const Matrix& codes, std::span<const double> times) {
  const core::Spline whole =
      (scheme == Scheme::monotone ? core::monotone_spline : core::natural_spline)(anchors.times, codes);
  std::map<Index, core::Spline> runs;
  MatrixF path(times.size(), codes.cols());
  for (Index i = 0; i < path.rows(); ++i) {
    const double t = std::clamp(times[i], anchors.times.front(), anchors.times.back());
    path.row(i) = (scheme == Scheme::piecewise ? piecewise_code(anchors, codes, t, runs) : whole(t)).cast<float>();
  }
  return path;
}

/// Applies between(interval, fractions) to the times of each interval, in parallel.
template <class Between>
MatrixF by_intervals(const Anchors& anchors, std::span<const double> times, int threads, const Between& between) {
  struct Piece {
    Index interval;
    std::vector<Index> rows;
    std::vector<double> fractions;
  };
  constexpr std::size_t most_rows = 256;  // So that threads can share one interval with many times.
  std::vector<Piece> pieces;
  std::map<Index, std::size_t> open;
  for (Index row = 0; row < std::ssize(times); ++row) {
    const Index i = core::interval_of(anchors.times, times[row]);
    if (!open.contains(i) || pieces[open[i]].rows.size() == most_rows) {
      open[i] = pieces.size();
      pieces.push_back({i});
    }
    Piece& piece = pieces[open[i]];
    piece.rows.push_back(row);
    piece.fractions.push_back(
        std::clamp((times[row] - anchors.times[i]) / (anchors.times[i + 1] - anchors.times[i]), 0.0, 1.0));
  }
  MatrixF features(times.size(), anchors.features.cols());
  core::parallel_for(std::ssize(pieces), threads, [&](Index p) {
    const MatrixF part = between(pieces[p].interval, pieces[p].fractions);
    for (Index k = 0; k < part.rows(); ++k) features.row(pieces[p].rows[k]) = part.row(k);
  });
  return features;
}

}  // namespace

MatrixF latent_geodesic(const Codec& codec, std::span<const float> first, std::span<const float> last,
                        std::span<const double> fractions) {
  // The sum of squared steps between decoded nodes is least for the shortest path at a constant speed.
  constexpr Index segments = 15;
  constexpr Index rounds = 60;
  constexpr double step_share = 0.03;  // Of the way between the ends: about half a segment.
  std::vector<double> knots;
  MatrixF nodes(segments + 1, first.size());
  for (Index k = 0; k <= segments; ++k) {
    knots.push_back(static_cast<double>(k) / segments);
    const auto s = static_cast<float>(knots.back());
    nodes.row(k) = (1 - s) * as_row(first) + s * as_row(last);
  }
  const auto energy_of = [&](Var<float> z) {
    const Var<float> shapes = codec.decode(z);
    return sum(squared_distances(rows(shapes, 1, segments), rows(shapes, 0, segments)));
  };
  nodes = nn::descend(nodes, energy_of, rounds, step_share * (as_row(last) - as_row(first)).norm(), [&](MatrixF& z) {
    z.row(0) = as_row(first);
    z.row(segments) = as_row(last);
  });

  const core::Spline curve = core::monotone_spline(knots, nodes.cast<double>());
  MatrixF path(fractions.size(), first.size());
  for (Index i = 0; i < path.rows(); ++i) path.row(i) = curve(fractions[i]).cast<float>();
  return path;
}

MatrixF path_features(const Model& model, Scheme scheme, const Anchors& anchors, std::span<const double> times,
                      int threads) {
  const auto along = [&](const MatrixF& ends, const auto& path) {
    return by_intervals(anchors, times, threads, [&](Index i, std::span<const double> fractions) {
      return path(row_span(ends, i), row_span(ends, i + 1), fractions);
    });
  };
  const auto circle = [&](auto first, auto last, auto fractions) {
    return model.representation.blend(first, last, fractions);
  };
  if (scheme == Scheme::great_circle) return along(anchors.features, circle);

  const Codec& codec = model.codec;
  const MatrixF codes = encode(codec, anchors.features, threads);
  if (scheme == Scheme::reference) return along(decode(codec, codes, threads), circle);
  if (scheme != Scheme::geodesic)
    return decode(codec, spline_codes(scheme, anchors, codes.cast<double>(), times), threads);
  return along(codes, [&](auto first, auto last, auto fractions) {
    return decode(codec, latent_geodesic(codec, first, last, fractions), 1);
  });
}

}  // namespace shrom
