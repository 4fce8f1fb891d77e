#include "training/data/split.hpp"

#include <shrom/geometry/clean.hpp>

#include <bit>
#include <map>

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

/// With fewer, an average group is more than the usual tenth of the shapes.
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
  constexpr double least_blocks = 40;  // So that the held-out shapes come from several parts of a film.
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
  // First the groups that bring the count nearer to what is wanted. Then, if it is still under half, any.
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

}  // namespace

std::vector<Index> sample_of(std::span<const Index> rows, Index count, core::Random random) {
  std::vector<Index> sample = random.sample(std::ssize(rows), count);
  for (Index& k : sample) k = rows[k];
  return sample;
}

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
  constexpr Index enough_to_score = 10'000;  // Any more are better spent on training.
  return split_shapes(shapes, rows, options.holdout, options.seed, enough_to_score);
}

std::vector<Index> with_bodies(const Shapes& shapes, std::vector<Index> rows, Bodies bodies) {
  if (bodies == Bodies::any) return rows;
  geometry::Cleaner clean;
  std::erase_if(rows, [&](Index i) {
    const bool has_several = clean(shapes[i], geometry::Holes::fill).bodies() > 1;
    return has_several != (bodies == Bodies::several);
  });
  return rows;
}

}  // namespace shrom
