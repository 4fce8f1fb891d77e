#include "tracing/verdicts.hpp"

#include <shrom/core/error.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/nesting.hpp>

#include <algorithm>
#include <functional>
#include <numbers>

namespace shrom::geometry {
namespace {

/// How much of the body's width lies on the border: 0 if it is clear of it, and 1 for a nozzle that reaches in.
double border_contact(OutlineView outline, const Box& frame) {
  const Point extent = bounds(outline).size();
  double contact = 0.0;
  for (const int across : {0, 1}) {
    for (const double edge : {frame.low[across], frame.high[across]}) {
      const auto pixels = std::ranges::count_if(outline, [&](const Point& point) { return point[across] == edge; });
      if (pixels > 0) contact = std::max(contact, pixels / extent[1 - across]);
    }
  }
  return contact;
}

template <class Test>
double largest_kept(const std::vector<TracedBody>& bodies, const Test& test) {
  double largest = 0.0;
  for (const TracedBody& body : bodies) {
    if (body.verdict == Verdict::kept && test(body)) largest = std::max(largest, body_area(body));
  }
  return largest;
}

/// The median steepness of the image along a body's free edges.
double edge_slope(const Image& image, const TracedBody& body) {
  const auto at = [&](Index x, Index y) {
    return image(std::clamp<Index>(y, 0, image.rows() - 1), std::clamp<Index>(x, 0, image.cols() - 1));
  };
  std::vector<double> slopes;
  for (std::size_t i = 0; i < body.outline.size(); ++i) {
    const Point& point = body.outline[i];
    if (!body.contact.empty() && body.contact[i] != 0) continue;
    const Index x = std::lround(point.x());
    const Index y = std::lround(point.y());
    if (point.minCoeff() < 0 || x >= image.cols() || y >= image.rows()) continue;  // The border is no edge.
    slopes.push_back(std::hypot(at(x + 1, y) - at(x - 1, y), at(x, y + 1) - at(x, y - 1)) / 2);
  }
  return core::median(std::move(slopes));
}

}  // namespace

float frame_level(const TraceOptions& options) {
  constexpr double usual_level = 0.6;  // A little above halfway, so that thin threads, which blur pales, stay whole.
  const auto level = static_cast<float>(options.level.value_or(usual_level));
  require(level > 0 && level < 1, "the level of a camera frame is a part of the background's brightness, between 0 ",
          "and 1, and it is ", level);
  return level;
}

float least_depth(double noise, float range) {
  constexpr double deviations = 5;       // Noise next to never reaches so far.
  constexpr double left_by_blur = 0.28;  // A Gaussian of one pixel leaves 1 / (2 sqrt(pi)) of white noise.
  constexpr double rounding = 1e-3;      // Of the range, for images without noise.
  return static_cast<float>(deviations * left_by_blur * noise + rounding * range);
}

Cropped cropped(const Image& image, const std::optional<Box>& crop) {
  check_image_size(image.rows(), image.cols());
  const Point whole(image.cols(), image.rows());
  const Point corner = crop ? Point(crop->low.array().round().max(0.0)) : Point(0, 0);
  const Point far_corner = crop ? Point(crop->high.array().round().min(whole.array())) : whole;
  const Point size = far_corner - corner;
  require((size.array() >= 1).all(), "the crop leaves nothing of the ", image.cols(), " x ", image.rows(), " pixels");
  return {image.block(Index(corner.y()), Index(corner.x()), Index(size.y()), Index(size.x())), corner};
}

void shift(Tracing& tracing, const Point& offset) {
  tracing.bounds = {tracing.bounds.low + offset, tracing.bounds.high + offset};
  for (TracedBody& body : tracing.bodies) {
    for (Point& point : body.outline) point += offset;
    for (Outline& hole : body.holes) {
      for (Point& point : hole) point += offset;
    }
  }
  if (!tracing.apparatus) return;
  for (Point& point : tracing.apparatus->points) point += offset;
}

double body_area(const TracedBody& body) { return std::abs(signed_area(body.outline)); }

Box pixel_bounds(const MatrixViewF& image) { return {{-0.5, -0.5}, {image.cols() - 0.5, image.rows() - 0.5}}; }

void add_bodies(const Shape& shape, float label, const Point& offset, std::vector<TracedBody>& bodies) {
  const auto placed = [&](Index contour) {
    Outline outline(shape.body(contour).begin(), shape.body(contour).end());
    for (Point& point : outline) point += offset;
    return outline;
  };
  for (const BodyContours& contours : find_bodies(shape)) {
    bodies.push_back({.outline = placed(contours.outline), .label = label});
    for (const Index hole : contours.holes) bodies.back().holes.push_back(placed(hole));
  }
}

void drop_small(std::vector<TracedBody>& bodies, double min_area) {
  drop_if(bodies, Verdict::small, [&](const TracedBody& body) { return body_area(body) < min_area; });
}

void drop_blurred(std::vector<TracedBody>& bodies, const Image& field, double contrast,
                  std::optional<double> sharpness) {
  constexpr double usual_sharpness = 0.06;     // Of the contrast, a pixel: an edge that is spread over some 17 pixels.
  constexpr double least_widths_a_radius = 3;  // A body whose radius is so many widths of its edge may be softer.
  drop_if(bodies, Verdict::blurred, [&](const TracedBody& body) {
    const double slope = edge_slope(field, body) / contrast;
    if (sharpness) return slope < *sharpness;
    const double radius = std::sqrt(body_area(body) / std::numbers::pi);
    return slope < usual_sharpness && slope * radius < least_widths_a_radius;
  });
}

void drop_at_border(Tracing& tracing, std::optional<Border> rule) {
  for (TracedBody& body : tracing.bodies) body.touches_border = border_contact(body.outline, tracing.bounds) > 0;
  if (rule == Border::keep || (!rule && tracing.kind == ImageKind::labels)) return;
  constexpr double most_contact = 0.5;  // Of its width. A body with less on the border only grazes it.
  constexpr double negligible = 0.01;   // Of the largest area that would be dropped.
  const auto goes = [&](const TracedBody& body) {
    return body.touches_border && (rule == Border::drop || border_contact(body.outline, tracing.bounds) > most_contact);
  };
  if (!rule && tracing.kind != ImageKind::frame) {
    const double largest_staying = largest_kept(tracing.bodies, std::not_fn(goes));
    if (largest_staying < negligible * largest_kept(tracing.bodies, goes)) return;
  }
  for (TracedBody& body : tracing.bodies) {
    if (body.verdict != Verdict::small && goes(body)) body.verdict = Verdict::at_border;
  }
}

}  // namespace shrom::geometry
