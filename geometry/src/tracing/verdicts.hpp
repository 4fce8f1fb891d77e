#pragma once

// What single images and the frames of a scene share, once their outlines are traced.

#include <shrom/geometry/tracing.hpp>

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// A body of a smaller area, in square pixels, is a speck: about six pixels across, too few to show a shape.
inline constexpr double speck_area = 30;

/// The edge of a body in a camera frame, as a part of the background. Throws InputError unless it is between 0 and 1.
[[nodiscard]] float frame_level(const TraceOptions& options);

/// How far below the background an edge lies at least: five deviations of the noise once it is blurred.
[[nodiscard]] float least_depth(double noise, float range);

/// The part of an image that is to be traced.
struct Cropped {
  MatrixViewF view;  ///< The pixels within the crop.
  Point corner;      ///< The place of its first pixel in the whole image.
};
[[nodiscard]] Cropped cropped(const Image& image, const std::optional<Box>& crop);

[[nodiscard]] Box pixel_bounds(const MatrixViewF& image);
void shift(Tracing& tracing, const Point& offset);

void add_bodies(const Shape& shape, float label, const Point& offset, std::vector<TracedBody>& bodies);
[[nodiscard]] double body_area(const TracedBody& body);

/// Gives the verdict to each body that is kept so far, and meets the test.
template <class Test>
void drop_if(std::vector<TracedBody>& bodies, Verdict verdict, const Test& test) {
  for (TracedBody& body : bodies) {
    if (body.verdict == Verdict::kept && test(body)) body.verdict = verdict;
  }
}

void drop_small(std::vector<TracedBody>& bodies, double min_area);
/// Drops what is out of focus, by the slope of the field along its free edges.
void drop_blurred(std::vector<TracedBody>& bodies, const Image& field, double contrast,
                  std::optional<double> sharpness);
/// Notes which bodies touch the border. Without a rule, a body that the border cuts is dropped, unless it is a label,
/// or a mask or field shows next to nothing else.
void drop_at_border(Tracing& tracing, std::optional<Border> rule);

}  // namespace shrom::geometry
#pragma GCC visibility pop
