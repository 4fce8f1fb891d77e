#pragma once

// Elastic alignment of closed curves. An SRVF here is N plane vectors, interleaved, of unit norm together, and constant
// on each of N equal intervals. Distances are angles on the sphere of SRVFs, in radians.

#include <shrom/core/matrix.hpp>

#include <vector>

namespace shrom::geometry {

/// What a distance is minimised over.
enum class Align {
  none,
  rigid,    ///< The start point and a rotation.
  elastic,  ///< Those, and a warp with slopes from 1/3 to 3 that strays at most a fifth of the way round.
};

/// Position `a` on one curve is matched with position `b` on the other. Both count samples, and wrap round.
struct Match {
  Index a;  ///< On the first curve.
  Index b;  ///< On the second curve.
};

struct Alignment {
  double distance;          ///< The angle between the two SRVFs once they are aligned.
  double angle;             ///< The rotation of the second curve, anticlockwise.
  std::vector<Match> warp;  ///< Linear in between. The last is the first again, once round both curves.
};

/// The alignment of `b` to `a`. The rigid one is the best there is. The elastic one is the best that dynamic
/// programming finds from eight start points, and never worse. Swapping the curves gives the same distance.
/// Throws InputError if they differ in size, or have fewer than three points.
[[nodiscard]] Alignment align(std::span<const float> a, std::span<const float> b, Align mode);

/// The distance of each row from `b` under Align::rigid, to rounding. For dozens of rows it is several times faster.
[[nodiscard]] RowF rigid_distances(const MatrixViewF& rows, std::span<const float> b);

/// `b` after an alignment, on the samples of the other curve.
[[nodiscard]] RowF aligned(std::span<const float> b, const Alignment& alignment);

}  // namespace shrom::geometry
