#include "packing.hpp"

#include <shrom/geometry/joins.hpp>

#include "drawing.hpp"

#include <bit>
#include <queue>

namespace shrom::report {
namespace {

static_assert(std::endian::native == std::endian::little, "browsers read typed arrays as little-endian");

/// The positions of at most `most` points of a body, such that the others lie within `tolerance` of their polygon if
/// they can. As in the method of Douglas and Peucker, the point that is missed most is added next.
std::vector<Index> telling_points(geometry::OutlineView body, double tolerance, std::size_t most) {
  const Index n = std::ssize(body);
  std::priority_queue<std::tuple<double, Index, Index, Index>> stretches;  // The miss; first, worst and last point.
  const auto consider = [&](Index first, Index last) {
    const Point chord = body[last % n] - body[first];
    std::pair worst(tolerance, first);
    for (Index i = first + 1; i < last; ++i) {
      const Point ray = body[i] - body[first];
      const double along = geometry::nearest_on_segment(body[i], body[first], body[last % n]);
      worst = std::max(worst, {(ray - along * chord).norm(), i});
    }
    if (worst.second > first) stretches.emplace(worst.first, first, worst.second, last);
  };
  std::vector<Index> kept{0};
  for (consider(0, n); !stretches.empty() && kept.size() < most;) {
    const auto [miss, first, worst, last] = stretches.top();
    stretches.pop();
    kept.push_back(worst);
    consider(first, worst);
    consider(worst, last);
  }
  std::ranges::sort(kept);
  return kept;
}

}  // namespace

cli::Json packed_bytes(std::string_view type, std::span<const std::byte> bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string base64;
  unsigned bits = 0;
  int count = 0;
  for (const std::byte byte : bytes) {
    bits = bits << 8 | std::to_integer<unsigned>(byte);
    for (count += 8; count >= 6;) base64 += digits[bits >> (count -= 6) & 63];
  }
  if (count > 0) base64 += digits[bits << (6 - count) & 63];
  return cli::Json().set("type", type).set("base64", base64);
}

void OutlinePack::add(geometry::ShapeView shape) {
  const Box box = box_of(shape);
  const double extent = std::max(box.size().maxCoeff(), 1e-300);
  const double step = extent / UINT16_MAX;
  boxes_.insert(boxes_.end(), {box.low.x(), box.low.y(), step});
  for (Index b = 0; b < shape.bodies(); ++b) {
    if (shape.body(b).empty()) continue;
    for (const Index i :
         telling_points(shape.body(b), extent / 2000, std::clamp<Index>(480 / shape.bodies(), 8, 240))) {
      for (const int k : {0, 1}) points_.push_back(std::lround((shape.body(b)[i][k] - box.low[k]) / step));
    }
    body_ends_.push_back(points_.size() / 2);
  }
  shape_ends_.push_back(body_ends_.size() - 1);
}

Index OutlinePack::bytes() const {
  return 8 * std::ssize(boxes_) + 2 * std::ssize(points_) + 4 * (std::ssize(body_ends_) + std::ssize(shape_ends_));
}

cli::Json OutlinePack::json() const {
  cli::Json pack;
  pack.set("boxes", packed<double>(boxes_)).set("points", packed<std::uint16_t>(points_));
  return pack.set("bodyEnds", packed<std::uint32_t>(body_ends_)).set("shapeEnds", packed<std::uint32_t>(shape_ends_));
}

}  // namespace shrom::report
