#include <shrom/core/parallel.hpp>
#include <shrom/corpus.hpp>

#include <numeric>

namespace shrom {
namespace {

using Groups = std::vector<std::vector<Index>>;

template <class KeyOf>
Groups group_by(std::span<const Index> rows, const KeyOf& key_of) {
  std::map<decltype(key_of(0)), std::size_t> group_of;
  Groups groups;
  for (const Index i : rows) {
    const auto [entry, is_new] = group_of.try_emplace(key_of(i), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(i);
  }
  return groups;
}

/// Shapes that must stay on one side of a split.
Groups near_copies(const Shapes& shapes, std::span<const Index> rows) {
  constexpr std::size_t enough = 8;
  if (!shapes.sequence.empty()) {
    Groups groups = group_by(rows, [&](Index i) { return std::string_view(shapes.sequence[i]); });
    if (groups.size() >= enough) return groups;
  }
  if (!shapes.parameter_names.empty()) {
    Groups groups = group_by(rows, [&](Index i) {
      return std::string_view(reinterpret_cast<const char*>(shapes.parameters.row(i).data()),
                              sizeof(double) * shapes.parameters.cols());
    });
    if (groups.size() >= enough && (shapes.time.empty() || 2 * groups.size() < rows.size())) return groups;
  }
  std::vector<Index> order(rows.begin(), rows.end());
  const auto is_timed = [&](Index i) { return !shapes.time.empty() && !std::isnan(shapes.time[i]); };
  const bool timed = std::ranges::all_of(rows, is_timed);
  if (timed) std::ranges::stable_sort(order, {}, [&](Index i) { return shapes.time[i]; });
  Groups groups(timed ? std::min<std::size_t>(40, rows.size()) : rows.size());
  for (std::size_t k = 0; k < order.size(); ++k) groups[k * groups.size() / order.size()].push_back(order[k]);
  return groups;
}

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

/// Splits off a share of the rows, but no more than `most`.
Split set_aside(const Shapes& shapes, std::span<const Index> rows, double share, Index most, Index seed) {
  return split_shapes(shapes, rows, std::min(share, static_cast<double>(most) / static_cast<double>(rows.size())),
                      seed);
}

}  // namespace

Split split_shapes(const Shapes& shapes, std::span<const Index> rows, double fraction, std::uint64_t seed) {
  const Groups groups = near_copies(shapes, rows);
  std::vector<Index> order = core::iota(std::ssize(groups));
  core::Random(seed, "split", rows.size()).shuffle(order);
  const double wanted = fraction * static_cast<double>(rows.size());
  Split split;
  for (const Index g : order) {
    const bool hold =
        static_cast<double>(split.held_out.size()) + 0.5 * static_cast<double>(groups[g].size()) <= wanted;
    std::vector<Index>& side = hold ? split.held_out : split.train;
    side.insert(side.end(), groups[g].begin(), groups[g].end());
  }
  if (split.train.empty()) std::swap(split.train, split.held_out);
  std::ranges::sort(split.train);
  std::ranges::sort(split.held_out);
  return split;
}

Split hold_out(const Shapes& shapes, std::span<const Index> rows, const FitOptions& options) {
  return set_aside(shapes, rows, options.holdout, 10'000, options.seed);
}

std::vector<Index> with_bodies(const Shapes& shapes, std::vector<Index> rows, Bodies bodies) {
  if (bodies == Bodies::any) return rows;
  geometry::Cleaner clean;
  std::erase_if(rows, [&](Index i) { return (clean(shapes[i]).bodies() > 1) != (bodies == Bodies::several); });
  return rows;
}

Corpus::Corpus(const Shapes& all, std::span<const Index> rows, Representation chosen, const FitOptions& options)
    : shapes(all), representation(std::move(chosen)) {
  const Split outer = hold_out(all, rows, options);
  const bool validates = options.keep_best && outer.train.size() >= 40;
  Split inner = set_aside(all, outer.train, validates ? 0.1 : 0.0, 2000, options.seed);
  if (options.max_shapes > 0 && std::ssize(inner.train) > options.max_shapes) {
    inner.train = set_aside(all, inner.train, 1.0, options.max_shapes, options.seed).held_out;
  }
  training = std::ssize(inner.train);
  validation = std::ssize(inner.held_out);
  source = std::move(inner.train);
  source.insert(source.end(), inner.held_out.begin(), inner.held_out.end());
  source.insert(source.end(), outer.held_out.begin(), outer.held_out.end());
}

void Corpus::compute_features(Shapes* expendable, const Execution& execution) {
  std::vector<Index> spared(source.begin() + training, source.end());
  std::ranges::sort(spared);
  // The shapes to train on come first and in order, so all before the next of them are done with.
  const auto release = [&](const Progress& now) {
    if (expendable != nullptr)
      release_points(*expendable, now.done < training ? source[now.done] : shapes.size(), spared);
    return !execution.progress || execution.progress(now);
  };
  features = representation.to_features(shapes, source, {execution.threads, release});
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

Corpus Corpus::with_rows(const MatrixViewF& more) const {
  Corpus wider = *this;
  wider.features.values.resize(more.rows() + features.values.rows(), more.cols());
  wider.features.values << more, features.values;
  wider.features.poses.insert(wider.features.poses.begin(), more.rows(), Pose());
  wider.source.insert(wider.source.begin(), more.rows(), -1);
  wider.training += more.rows();
  return wider;
}

Training Fitting::short_training(std::string name, nn::Mlp<float>& network, Index steps) const {
  steps = std::max<Index>(steps, 1);
  return {.name = std::move(name),
          .parameters = network.parameters(),
          .phases = {{.weights = {1.0}, .steps = steps}},
          .batch = 128,
          .epoch = steps / 25 + 1,
          .rate = 4e-3,
          .adam = {.beta2 = 0.99},
          .seed = static_cast<std::uint64_t>(options.seed)};
}

double mean_loss(Index begin, Index end, int threads,
                 const std::function<Var<float>(Tape<float>&, std::span<const Index>)>& loss) {
  constexpr Index block = 64;
  std::vector<double> sums((end - begin + block - 1) / block);
  core::parallel_blocks(end - begin, block, threads, [&](Index first, Index last) {
    Tape<float> tape;
    std::vector<Index> rows(last - first);
    std::iota(rows.begin(), rows.end(), begin + first);
    sums[first / block] = loss(tape, rows).value.matrix().sum();
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(end - begin);
}

}  // namespace shrom
