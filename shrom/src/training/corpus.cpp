#include "training/corpus.hpp"

#include <shrom/core/parallel.hpp>

namespace shrom {
namespace {

/// Gives up the points of the shapes before `end`, but for the `spared` ones, which are in order.
void release_points(Shapes& shapes, Index end, std::span<const Index> spared) {
  const auto first_point = [&](Index i) {
    return shapes.points.data() + shapes.contour_offsets[shapes.shape_offsets[i]];
  };
  for (Index begin = 0, k = 0; begin < end; ++k) {
    const Index stop = k < std::ssize(spared) ? std::min(spared[k], end) : end;
    core::release_pages(first_point(begin), sizeof(geometry::Point) * (first_point(stop) - first_point(begin)));
    begin = stop + 1;
  }
}

}  // namespace

Corpus::Corpus(const Shapes& all, std::span<const Index> rows, Representation chosen, const FitOptions& options)
    : shapes(all), representation(std::move(chosen)) {
  constexpr std::size_t least_to_validate = 40;  // Fewer would leave under four shapes to decide when to stop.
  constexpr double validation_share = 0.1;
  constexpr Index enough_to_validate = 2000;  // They are all scored after every epoch.
  const Split outer = hold_out(all, rows, options);
  const bool validates = options.keep_best && outer.train.size() >= least_to_validate;
  const bool is_bounded = options.max_shapes > 0;
  const Index most_validation =
      is_bounded ? std::min(enough_to_validate, options.max_shapes / 10 + 1) : enough_to_validate;
  Split inner = split_shapes(all, outer.train, validates ? validation_share : 0.0, options.seed, most_validation);
  if (is_bounded) {
    const Index room = std::max<Index>(1, options.max_shapes - std::ssize(inner.held_out));
    inner.train = sample_of(inner.train, room, core::Random(options.seed, "bounded"));
  }
  unscored = outer.train;
  scored = outer.held_out;
  training = std::ssize(inner.train);
  validation = std::ssize(inner.held_out);
  source = std::move(inner.train);
  source.insert(source.end(), inner.held_out.begin(), inner.held_out.end());
  source.insert(source.end(), outer.held_out.begin(), outer.held_out.end());
}

void Corpus::compute_features(Shapes* expendable, const Execution& execution) {
  std::vector<Index> spared(source.begin() + training, source.end());
  std::ranges::sort(spared);
  const Index count = std::ssize(source);
  features = {core::large_matrix(count, representation.width()), std::vector<Pose>(count)};

  constexpr Index least_tasks = 128;  // In a chunk, so that every thread has work.
  constexpr Index chunks = 64;        // About so many in a large corpus. Memory is given up after each.
  const Index task = shapes.shapes_a_task();
  const Index chunk = task * std::max(least_tasks, count / task / chunks);
  for (Index first = 0; first < count; first += chunk) {
    execution.report("features", first, count);
    const Index done = std::min(count, first + chunk);
    core::parallel_blocks(done - first, task, execution.threads, [&](Index begin, Index end) {
      representation.fill_features(shapes, source, first + begin, first + end, features);
    });
    // The shapes to train on come first and in order, so all before the next of them are done with.
    if (expendable != nullptr) release_points(*expendable, done < training ? source[done] : shapes.size(), spared);
  }
  execution.report("features", count, count);
}

std::vector<Index> Corpus::held_out_hashes(int threads) const {
  const auto hashes_of = [&](std::vector<Index> rows) {
    constexpr Index rows_a_task = 1024;
    core::parallel_blocks(std::ssize(rows), rows_a_task, threads, [&](Index begin, Index end) {
      for (Index k = begin; k < end; ++k) rows[k] = content_hash(shapes[rows[k]]);
    });
    std::ranges::sort(rows);
    return rows;
  };
  std::vector<Index> hashes = hashes_of(scored);
  const std::vector<Index> learned = hashes_of(unscored);
  std::erase_if(hashes, [&](Index hash) { return std::ranges::binary_search(learned, hash); });
  return hashes;
}

Shapes Corpus::outlines(std::vector<Index> rows, int threads) const {
  if (std::ranges::min(rows) >= training) {
    for (Index& row : rows) row = source[row];
    return shapes.select(rows);
  }
  std::vector<Pose> poses(rows.size());
  std::ranges::transform(rows, poses.begin(), [&](Index row) { return features.poses[row]; });
  return representation.to_shapes(select_rows(features.values, rows), poses, {threads});
}

MatrixF Corpus::sample(Index count) const {
  return select_rows(features.values, core::Random(0, "corpus sample").sample(seen(), count));
}

Corpus Corpus::with_rows(const MatrixViewF& more, Index first) const {
  Corpus wider = *this;
  wider.features.values.resize(more.rows() + features.values.rows(), more.cols());
  const Index later = features.values.rows() - first;
  wider.features.values.topRows(first) = features.values.topRows(first);
  wider.features.values.middleRows(first, more.rows()) = more;
  wider.features.values.bottomRows(later) = features.values.bottomRows(later);
  wider.features.poses.insert(wider.features.poses.begin() + first, more.rows(), Pose());
  wider.source.insert(wider.source.begin() + first, more.rows(), -1);
  wider.training += more.rows();
  return wider;
}

}  // namespace shrom
