#include <shrom/core/pca.hpp>
#include <shrom/core/random.hpp>
#include <shrom/eval/dbscan.hpp>
#include <shrom/eval/embedding.hpp>
#include <shrom/eval/partitions.hpp>
#include <shrom/geometry/alignment.hpp>
#include <shrom/io/npy.hpp>

#include "benchmarks.hpp"

namespace shrom::cli {
namespace {

void run_measures(Call& call) {
  const MatrixF data = io::read_npy<float>(call.parse({}, 1, 1)[0]);
  require(data.rows() >= 600, "the measures are timed on 600 rows or more, not ", data.rows());
  const int threads = call.execution().threads;
  const MatrixF codes = core::project(core::fit_pca(data, 2, threads), data, threads);
  std::vector<Index> quadrants(data.rows());
  std::vector<Index> bands(data.rows());
  for (Index i = 0; i < data.rows(); ++i) {
    quadrants[i] = (codes(i, 0) > 0 ? 1 : 0) + (codes(i, 1) > 0 ? 2 : 0);
    bands[i] = static_cast<Index>(std::floor(10 * codes(i, 0)));
  }
  std::vector<Index> rows = core::iota(std::min<Index>(data.rows(), 5000));
  std::vector<Index> few_quadrants;
  few_quadrants.reserve(rows.size());
  for (Index& row : rows) few_quadrants.push_back(quadrants[row *= std::max<Index>(1, data.rows() / 5000)]);
  const MatrixF few = select_rows(data, rows);
  const MatrixF few_codes = select_rows(codes, rows);

  call.json.set("peer", "shrom");
  const auto time = [&](const std::string& name, const std::function<double()>& measure) {
    double least = HUGE_VAL;
    for (int round = 0; round < 3; ++round)
      least = std::min(least, seconds_of([&] { call.json.set(name, measure()); }));
    call.json.set(name + "_seconds", least);
  };
  const auto inertia = [&](const MatrixF& points, Index starts) {
    const eval::Clustering found = eval::kmeans(points, {.starts = starts}, threads);
    return as_row(std::span(found.distances)).squaredNorm();
  };
  time("pca", [&] { return core::fit_pca(data, 2, threads).variances[0]; });
  time("kmeans", [&] { return inertia(data, 1); });
  time("latent_kmeans", [&] { return inertia(codes, 10); });
  time("ari", [&] { return eval::adjusted_rand_index(quadrants, bands); });
  time("knn_overlap", [&] { return eval::knn_overlap(few, few_codes, 50, threads); });
  time("trustworthiness", [&] { return eval::trustworthiness(few, few_codes, 50, threads); });
  time("silhouette", [&] { return eval::silhouette(few, few_quadrants, eval::Space::flat, threads); });
  time("latent_silhouette", [&] { return eval::silhouette(few_codes, few_quadrants, eval::Space::flat, threads); });
  time("spearman",
       [&] { return eval::distance_correlation(few.topRows(600), few_codes.topRows(600), 200'000, 0, threads); });
  time("dbscan", [&] { return static_cast<double>(eval::dbscan(few_codes, 0.01, 10, threads).clusters); });
  conclude(call);
}

void run_elastic(Call& call) {
  Index pairs = 5;
  const MatrixF srvfs =
      io::read_npy<float>(call.parse({{"Options", {option("pairs", pairs, {1, 1e6}, "of successive rows")}}}, 1, 1)[0]);
  require(srvfs.rows() >= 2 * pairs, pairs, " pairs take ", 2 * pairs, " rows, and there are ", srvfs.rows());
  constexpr Index rounds = 100;
  std::vector<double> distances(pairs);
  const double seconds = seconds_of([&] {
    for (Index i = 0; i < rounds * pairs; ++i) {
      const Index pair = i % pairs;
      distances[pair] =
          geometry::align(row_span(srvfs, 2 * pair), row_span(srvfs, 2 * pair + 1), geometry::Align::elastic).distance;
    }
  });
  call.json.set("peer", "shrom")
      .set("seconds_a_pair", seconds / static_cast<double>(rounds * pairs))
      .set("distances", distances);
  conclude(call);
}

}  // namespace

const Command measures_command{"measures", "SRVF.npy", "time the scores and clusterings",
                               "In seconds, with their values. Those that compare all pairs take 5,000 rows.",
                               run_measures};
const Command elastic_command{"elastic", "SRVF.npy [--pairs N]", "time the elastic distance", "On one thread.",
                              run_elastic};

}  // namespace shrom::cli
