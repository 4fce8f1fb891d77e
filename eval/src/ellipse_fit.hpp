#pragma once

#include <shrom/eval/rings.hpp>

#include <optional>

namespace shrom::eval {

/// Points by coordinate, so that their distances from a ring are computed as vectors.
struct Cloud {
  using Values = Eigen::ArrayXd;
  Values x;
  Values y;
};

/// Each point's distance from the ring, to first order: |e| / |grad e| for e = |x - f| + |x - g| - length. The
/// residual e alone would favour long thin ellipses, along which it hardly grows.
[[nodiscard]] Cloud::Values distances_from(const Ring& ring, const Cloud& cloud);

[[nodiscard]] double circumference(const Ring& ring);

/// One damped Gauss-Newton step towards the least weighted sum of squared distances.
[[nodiscard]] Ring improved(const Ring& ring, const Cloud& cloud, const Cloud::Values& weights);

/// The conic through five points, or that which fits more of them best algebraically; nothing unless it is an ellipse.
[[nodiscard]] std::optional<Ring> ring_through(const Cloud& cloud, std::span<const Index> points);

}  // namespace shrom::eval
