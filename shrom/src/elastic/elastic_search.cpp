#include "elastic/elastic_search.hpp"

#include <shrom/core/kernels.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/geometry/alignment.hpp>
#include <shrom/geometry/smoothing.hpp>
#include <shrom/geometry/srvf.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <numeric>
#include <utility>

namespace shrom {
namespace {

/// An elastic distance costs the square of the points. So many still draw the teeth of a leaf.
constexpr Index fine_points = 120;
/// Without detail, a rigid distance is less upset by parts that have slid along the curve.
constexpr Index coarse_points = 40;
/// The arcs that chords span, in fine points: from a tooth to half of the curve, each about twice the last.
constexpr std::array<Index, 6> chord_arcs{2, 4, 8, 15, 30, 60};
/// The chords of one arc are sorted, and then averaged in so many groups.
constexpr Index chord_groups = 12;

/// What each likeness proposes. With more, a shape takes longer to encode, and its true nearest is missed less often.
constexpr Index proposals = 24;
static_assert(proposals >= most_elastic_neighbours);

/// `count` evenly spaced points. The outline is blurred first, so that it matters little where they fall.
geometry::Outline evenly_spaced(geometry::OutlineView outline, Index count, geometry::Smoother& smooth) {
  constexpr double blur = 0.5;  // In steps between the new points.
  const double step = geometry::perimeter(outline) / static_cast<double>(count);
  require(step > 0.0 && std::isfinite(step), "an elastic distance needs a curve of finite, positive length");
  geometry::Outline points;
  geometry::resample(smooth(geometry::Shape(outline), blur * step).body(0), count, points);
  return points;
}

/// For each of chord_arcs, the distribution of a chord's length over that of its arc.
void write_chords(geometry::OutlineView points, std::span<float> chords) {
  constexpr Index group = fine_points / chord_groups;
  const double step = geometry::perimeter(points) / fine_points;
  std::array<double, fine_points> lengths{};
  auto next = chords.begin();
  for (const Index arc : chord_arcs) {
    for (Index i = 0; i < fine_points; ++i) lengths[i] = (points[(i + arc) % fine_points] - points[i]).norm();
    std::ranges::sort(lengths);
    for (Index first = 0; first < fine_points; first += group) {
      const double mean = std::accumulate(lengths.begin() + first, lengths.begin() + first + group, 0.0) / group;
      *next++ = static_cast<float>(mean / (step * static_cast<double>(arc)));
    }
  }
}

/// Appends the positions of the least `proposals` of the distances.
void propose_least(const RowF& distances, std::vector<Index>& proposed) {
  std::vector<Index> order = core::iota(distances.size());
  const auto end = order.begin() + std::min(proposals, distances.size());
  std::ranges::partial_sort(order, end, {}, [&](Index i) { return std::pair(distances[i], i); });
  proposed.insert(proposed.end(), order.begin(), end);
}

template <class T>
void sort_without_repeats(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// The `curves` that either likeness proposes for one row of `queries`. The rigid distance knows the order of a
/// shape's parts, and the chords do not mind if those have bent, so each finds neighbours that the other misses.
std::vector<Index> candidates_for(const ElasticCurves& queries, Index row, const ElasticCurves& curves) {
  const core::KernelsOf<float>& kernels = core::kernels_of<float>();
  RowF by_chords(curves.size());
  for (Index i = 0; i < curves.size(); ++i) {
    by_chords[i] = kernels.squared_distance(&queries.chords(row, 0), &curves.chords(i, 0), curves.chords.cols());
  }
  std::vector<Index> proposed;
  propose_least(by_chords, proposed);
  propose_least(geometry::rigid_distances(curves.coarse, row_span(queries.coarse, row)), proposed);
  sort_without_repeats(proposed);
  return proposed;
}

float elastic_distance(const ElasticCurves& a, Index i, const ElasticCurves& b, Index j) {
  return static_cast<float>(
      geometry::align(row_span(a.fine, i), row_span(b.fine, j), geometry::Align::elastic).distance);
}

/// Each pair of different curves that one of the two proposes, with the lower index first.
std::vector<std::pair<Index, Index>> candidate_pairs(const ElasticCurves& curves, const Execution& execution) {
  std::vector<std::vector<Index>> proposed(curves.size());
  core::parallel_blocks(curves.size(), 1, execution, "likely neighbours",
                        [&](Index i, Index /*end*/) { proposed[i] = candidates_for(curves, i, curves); });
  std::vector<std::pair<Index, Index>> pairs;
  for (Index i = 0; i < curves.size(); ++i) {
    for (const Index j : proposed[i]) {
      if (i != j) pairs.emplace_back(std::min(i, j), std::max(i, j));
    }
  }
  sort_without_repeats(pairs);
  return pairs;
}

}  // namespace

ElasticCurves::ElasticCurves(const MatrixViewF& srvfs, int threads)
    : fine(srvfs.rows(), 2 * fine_points),
      coarse(srvfs.rows(), 2 * coarse_points),
      chords(srvfs.rows(), std::ssize(chord_arcs) * chord_groups) {
  constexpr Index rows_a_task = 64;
  core::parallel_blocks(size(), rows_a_task, threads, [&](Index begin, Index end) {
    geometry::Smoother smooth;
    geometry::Outline outline;
    for (Index i = begin; i < end; ++i) {
      geometry::srvf_steps(row_span(srvfs, i), outline);
      geometry::integrate_closed(outline);
      const geometry::Outline points = evenly_spaced(outline, fine_points, smooth);
      geometry::to_srvf(points, row_span(fine, i));
      geometry::to_srvf(evenly_spaced(points, coarse_points, smooth), row_span(coarse, i));
      write_chords(points, row_span(chords, i));
    }
  });
}

std::vector<ElasticNeighbour> elastic_neighbours_of(const ElasticCurves& query, const ElasticCurves& curves) {
  const std::vector<Index> candidates = candidates_for(query, 0, curves);
  std::vector<ElasticNeighbour> found;
  found.reserve(candidates.size());
  for (const Index i : candidates) found.push_back({elastic_distance(query, 0, curves, i), i});
  std::sort(found.begin(), found.end());
  return found;
}

knn::Neighbours elastic_neighbours(const ElasticCurves& curves, Index k, const Execution& execution) {
  assert(k >= 1 && k <= most_elastic_neighbours);
  constexpr Index pairs_a_task = 32;
  const std::vector<std::pair<Index, Index>> pairs = candidate_pairs(curves, execution);
  std::vector<float> distances(pairs.size());
  core::parallel_blocks(std::ssize(pairs), pairs_a_task, execution, "elastic distances", [&](Index begin, Index end) {
    for (Index p = begin; p < end; ++p)
      distances[p] = elastic_distance(curves, pairs[p].first, curves, pairs[p].second);
  });

  // Both curves of a pair learn of it. The fuzzy graph relies on that to tell which neighbours are mutual.
  std::vector<std::vector<ElasticNeighbour>> known(curves.size());
  for (std::size_t p = 0; p < pairs.size(); ++p) {
    const auto [i, j] = pairs[p];
    known[i].push_back({distances[p], j});
    known[j].push_back({distances[p], i});
  }
  k = std::min(k, curves.size());
  knn::Neighbours neighbours{MatrixOf<std::int32_t>(curves.size(), k), MatrixF(curves.size(), k)};
  for (Index i = 0; i < curves.size(); ++i) {
    std::sort(known[i].begin(), known[i].end());
    known[i].insert(known[i].begin(), {0.0F, i});
    for (Index rank = 0; rank < k; ++rank) {
      neighbours.indices(i, rank) = static_cast<std::int32_t>(known[i][rank].index);
      neighbours.distances(i, rank) = known[i][rank].distance;
    }
  }
  return neighbours;
}

}  // namespace shrom
