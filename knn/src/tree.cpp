#include "tree.hpp"

#include <shrom/core/memory.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/knn/distinct_rows.hpp>

namespace shrom::knn {
namespace {

struct Placed {
  float distance;     ///< From the vantage point of the node that is being split.
  std::int32_t item;  ///< A row of the heads.

  auto operator<=>(const Placed&) const = default;
};

/// A point well outside the others along their longest axis, so that spheres about it cut them into compact halves.
RowF choose_vantage(const MatrixF& heads, std::span<const Placed> points) {
  const Index count = std::min<Index>(std::ssize(points), 64);
  MatrixF sample(count, heads.cols());
  for (Index i = 0; i < count; ++i) sample.row(i) = heads.row(points[i * std::ssize(points) / count].item);
  const RowF centre = RowF::Constant(count, 1.0F / static_cast<float>(count)).lazyProduct(sample);
  sample.rowwise() -= centre;
  Index farthest = 0;
  const float radius = std::sqrt(sample.rowwise().squaredNorm().maxCoeff(&farthest));
  RowF axis = sample.row(farthest).normalized();
  for (int round = 0; round < 3; ++round) {
    RowF image = RowF::Zero(axis.size());
    for (Index i = 0; i < count; ++i) image += sample.row(i).dot(axis) * sample.row(i);
    axis = image.normalized();
  }
  const RowF vantage = centre + 4.0F * radius * axis;
  return vantage.allFinite() ? vantage : centre;
}

float distance_from_vantage(const Tree& tree, Index node, const float* head) {
  const double p = tree.coordinates.p();
  return static_cast<float>(
      to_root(core::kernels().power_distance(head, &tree.vantages(node, 0), tree.vantages.cols(), p), p));
}

void split(Tree& tree, const MatrixF& heads, Index first, Index last, std::span<Placed> all) {
  const Index node = Tree::middle(first, last);
  const Index begin = first * core::leaf_size;
  const std::span<Placed> points = all.subspan(begin, std::min(last * core::leaf_size, tree.points()) - begin);
  tree.vantages.row(node) = choose_vantage(heads, points);
  for (Placed& point : points) point.distance = distance_from_vantage(tree, node, &heads(point.item, 0));
  const Index near = node * core::leaf_size - begin;
  std::nth_element(points.begin(), points.begin() + near, points.end());

  const auto shell = [&](std::span<const Placed> child) -> core::LeafShell {
    float low = HUGE_VALF;
    float high = 0.0F;
    for (const Placed& point : child) {
      low = std::min(low, point.distance);
      high = std::max(high, point.distance);
    }
    const float margin = tree.coordinates.rounding() * high;
    return {low - margin, high + margin, static_cast<float>(tree.coordinates.p())};
  };
  tree.shells[node] = {shell(points.first(near)), shell(points.subspan(near))};
}

/// Memory that is not yet touched, so that the threads which fill it share the cost of that. A search jumps about in
/// it, so it is best in huge pages.
float* allocate_leaves(Index count) {
  const std::size_t bytes = count * sizeof(float);
  void* const memory = std::aligned_alloc(64, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  core::prefer_huge_pages(memory, bytes);
  return static_cast<float*>(memory);
}

}  // namespace

Tree::Tree(const MatrixViewF& data, double p, int threads) : data(data), coordinates(data, p, threads) {
  DistinctRows distinct = distinct_rows(data, threads);
  next_copy = std::move(distinct.next_copy);
  rows.resize(distinct.firsts.size());
  vantages.resize(leaves(), coordinates.head());
  shells.resize(leaves());

  std::vector<Placed> order(points());
  for (std::int32_t i = 0; i < points(); ++i) order[i].item = i;
  {
    const MatrixF heads = coordinates.heads(data, distinct.firsts, threads);
    using Range = std::pair<Index, Index>;
    for (std::vector<Range> level{{0, leaves()}}; !level.empty();) {
      std::erase_if(level, [](const Range& range) { return range.second - range.first == 1; });
      core::parallel_for(std::ssize(level), threads,
                         [&](Index i) { split(*this, heads, level[i].first, level[i].second, order); });
      std::vector<Range> next;
      for (const auto& [first, last] : level) {
        next.insert(next.end(), {{first, middle(first, last)}, {middle(first, last), last}});
      }
      level = std::move(next);
    }
  }

  for (Index i = 0; i < points(); ++i) rows[i] = distinct.firsts[order[i].item];
  leaf_values.reset(allocate_leaves(leaves() * coordinates.leaf_values()));
  byte_errors.resize(leaves());
  core::parallel_blocks(points(), core::leaf_size, threads, [&](Index begin, Index end) {
    float* const values = leaf_values.get() + begin / core::leaf_size * coordinates.leaf_values();
    coordinates.fill_leaf(data, std::span(rows).subspan(begin, end - begin), values);
    byte_errors[begin / core::leaf_size] = std::ranges::max(byte_errors_in(begin / core::leaf_size));
  });
}

Index Tree::leaf_of(const float* head) const {
  Index first = 0;
  for (Index last = leaves(); last - first > 1;) {
    const Index node = middle(first, last);
    (distance_from_vantage(*this, node, head) <= shells[node][0].high ? last : first) = node;
  }
  return first;
}

}  // namespace shrom::knn
