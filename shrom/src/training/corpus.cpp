#include "training/corpus.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/geometry_workspace.hpp>

#include <bit>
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

constexpr std::size_t enough_groups = 8;

Groups by_sequence(const Shapes& shapes, std::span<const Index> rows) {
  if (shapes.sequence.empty()) return {};
  const Groups groups = group_by(rows, [&](Index i) { return std::string_view(shapes.sequence[i]); });
  return groups.size() >= enough_groups ? groups : Groups();
}

Groups by_parameters(const Shapes& shapes, std::span<const Index> rows) {
  if (shapes.parameter_names.empty()) return {};
  const Groups groups = group_by(rows, [&](Index i) {
    return std::string_view(reinterpret_cast<const char*>(shapes.parameters.row(i).data()),
                            sizeof(double) * shapes.parameters.cols());
  });
  // A parameter that changes from frame to frame is a measurement, and tells no runs apart.
  const bool are_runs = shapes.time.empty() || 2 * groups.size() < rows.size();
  return groups.size() >= enough_groups && are_runs ? groups : Groups();
}

/// Blocks of time, each of at most `longest` shapes. Without times, each shape is a block.
Groups by_time(const Shapes& shapes, std::span<const Index> rows, double longest) {
  constexpr double least_blocks = 40;
  const auto is_timed = [&](Index i) { return !shapes.time.empty() && !std::isnan(shapes.time[i]); };
  std::vector<Index> order(rows.begin(), rows.end());
  auto blocks = static_cast<double>(rows.size());
  if (std::ranges::all_of(rows, is_timed)) {
    std::ranges::stable_sort(order, {}, [&](Index i) { return shapes.time[i]; });
    blocks = std::min(blocks, std::max(least_blocks, std::ceil(blocks / longest)));
  }
  Groups groups(static_cast<std::size_t>(blocks));
  for (std::size_t k = 0; k < order.size(); ++k) groups[k * groups.size() / order.size()].push_back(order[k]);
  return groups;
}

/// Holds out whole groups, with about `wanted` shapes in them and never more than `limit`. Nothing if that gives fewer
/// than half of `wanted`.
std::optional<Split> split_groups(const Groups& groups, double wanted, double limit, core::Random random) {
  std::vector<Index> order = core::iota(std::ssize(groups));
  random.shuffle(order);
  std::vector<bool> is_held(groups.size());
  double held = 0.0;
  const auto hold_if = [&](const auto& fits) {
    for (const Index g : order) {
      const auto size = static_cast<double>(groups[g].size());
      if (is_held[g] || held + size > limit || !fits(size)) continue;
      is_held[g] = true;
      held += size;
    }
  };
  hold_if([&](double size) { return held + size / 2 <= wanted; });
  hold_if([&](double /*size*/) { return held < wanted / 2; });
  if (held < wanted / 2) return std::nullopt;

  Split split;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    std::vector<Index>& side = is_held[g] ? split.held_out : split.train;
    side.insert(side.end(), groups[g].begin(), groups[g].end());
  }
  std::ranges::sort(split.train);
  std::ranges::sort(split.held_out);
  return split;
}

std::vector<Index> sample_of(std::span<const Index> rows, Index count, core::Random random) {
  std::vector<Index> sample = random.sample(std::ssize(rows), count);
  for (Index& k : sample) k = rows[k];
  return sample;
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

}  // namespace

Split split_shapes(const Shapes& shapes, std::span<const Index> rows, double fraction, std::uint64_t seed, Index most) {
  const auto count = static_cast<double>(rows.size());
  const double wanted = std::min(fraction * count, static_cast<double>(most));
  const double limit = std::min(2 * fraction * count, count - 1);
  const core::Random random(seed, "split", rows.size());
  std::optional<Split> split;
  if (limit >= 1) {
    split = split_groups(by_sequence(shapes, rows), wanted, limit, random);
    if (!split) split = split_groups(by_parameters(shapes, rows), wanted, limit, random);
    if (!split) split = split_groups(by_time(shapes, rows, wanted), wanted, limit, random);
  }
  if (!split) return {.train = {rows.begin(), rows.end()}};
  if (std::ssize(split->held_out) / 2 > most) split->held_out = sample_of(split->held_out, most, {seed, "held out"});
  return std::move(*split);
}

Index content_hash(ShapeView shape) {
  std::uint64_t hash = shape.bodies();
  for (const geometry::Point& point : shape.all_points()) {
    const std::uint64_t x = std::bit_cast<std::uint32_t>(static_cast<float>(point.x()) + 0.0F);  // Makes -0 into 0.
    const std::uint64_t y = std::bit_cast<std::uint32_t>(static_cast<float>(point.y()) + 0.0F);
    hash = (std::rotl(hash, 29) ^ (x << 32 | y)) * 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.
  }
  return static_cast<Index>(hash >> 11);  // So that a double holds it too.
}

Split hold_out(const Shapes& shapes, std::span<const Index> rows, const FitOptions& options) {
  constexpr Index enough_to_score = 10'000;
  return split_shapes(shapes, rows, options.holdout, options.seed, enough_to_score);
}

std::vector<Index> with_bodies(const Shapes& shapes, std::vector<Index> rows, Bodies bodies) {
  if (bodies == Bodies::any) return rows;
  geometry::Cleaner clean;
  std::erase_if(rows, [&](Index i) {
    return (clean(shapes[i], geometry::Holes::fill).bodies() > 1) != (bodies == Bodies::several);
  });
  return rows;
}

Corpus::Corpus(const Shapes& all, std::span<const Index> rows, Representation chosen, const FitOptions& options)
    : shapes(all), representation(std::move(chosen)) {
  constexpr std::size_t least_to_validate = 40;
  constexpr double validation_share = 0.1;
  constexpr Index enough_to_validate = 2000;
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
  // The shapes to train on come first and in order, so all before the next of them are done with.
  const auto release = [&](const Progress& now) {
    if (expendable != nullptr)
      release_points(*expendable, now.done < training ? source[now.done] : shapes.size(), spared);
    return !execution.progress || execution.progress(now);
  };
  features = representation.to_features(shapes, source, {execution.threads, release});
}

std::vector<Index> Corpus::held_out_hashes(int threads) const {
  const auto hashes_of = [&](std::vector<Index> rows) {
    core::parallel_blocks(std::ssize(rows), 1024, threads, [&](Index begin, Index end) {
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
