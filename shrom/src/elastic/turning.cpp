#include "elastic/turning.hpp"

#include <shrom/geometry/alignment.hpp>
#include <shrom/geometry/srvf.hpp>

#include <algorithm>

namespace shrom {
namespace {

/// The points of an SRVF's curve about their mean, of unit norm together.
RowF centred_points(std::span<const float> srvf) {
  geometry::Outline outline;
  geometry::srvf_steps(srvf, outline);
  geometry::integrate_closed(outline);
  Eigen::Map<MatrixOf<double, 2>> points(outline[0].data(), std::ssize(outline), 2);
  points.rowwise() -= geometry::Point(points.colwise().mean());
  return as_row(std::span(points.data(), points.size())).normalized().cast<float>();
}

}  // namespace

double turn_to_agree(std::span<float> features, std::span<const float> model, Index curve_width) {
  // A rigid alignment is a least-squares fit of plane vectors, and so serves points as it does SRVFs. Points weigh the
  // overall form, as the overlap of two shapes does, where an SRVF weighs the detail.
  const std::span<float> curve = features.first(curve_width);
  const RowF own = centred_points(curve);
  const RowF wanted = centred_points(model.first(curve_width));
  const geometry::Alignment alignment = geometry::align(row_span(wanted, 0), row_span(own, 0), geometry::Align::rigid);
  as_row(curve) = geometry::aligned(curve, alignment);

  const std::span<float> gaps = features.subspan(curve_width);
  if (!gaps.empty()) {
    const Index points = std::ssize(gaps);
    const Index shift = (alignment.warp[0].b - alignment.warp[0].a + points) % points;
    std::rotate(gaps.begin(), gaps.begin() + shift, gaps.end());
  }
  return alignment.angle;
}

}  // namespace shrom
