#pragma once

#include <shrom/geometry/outline.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace shrom::geometry {

/// Grey values on any scale. The centre of the pixel in row y and column x lies at (x, y).
using Image = MatrixF;

inline constexpr Index max_pixels = Index{1} << 28;

/// Throws InputError if an image of this size is empty or past the limit. For use before allocating it.
void check_image_size(Index rows, Index columns);

enum class ImageKind : std::uint8_t {
  frame,   ///< From a camera: noisy, and unevenly lit.
  mask,    ///< Two values, perhaps with soft edges.
  labels,  ///< One value for each object, and zero or the lowest value between them.
  field,   ///< A volume fraction or a level set.
};

/// Whether bodies are darker or brighter than what surrounds them.
enum class Polarity : std::uint8_t { dark, bright };

/// What to do with all bodies that reach the image's border.
enum class Border : std::uint8_t { keep, drop };

/// What is left empty is worked out from each image, as docs/importing.md describes.
struct TraceOptions {
  std::optional<ImageKind> kind;     ///< What the image's values mean.
  std::optional<Polarity> polarity;  ///< On which side of the level the bodies lie.
  /// Of a frame: the edge's grey, from 0 at the bodies' extreme to 1 at the local background. Of a mask or field: the
  /// value on the edge.
  std::optional<double> level;
  std::optional<Box> crop;          ///< Only pixels from `low` up to, but without, `high`. Coordinates do not change.
  std::optional<double> min_area;   ///< Smaller bodies are dropped. In square pixels.
  std::optional<double> sharpness;  ///< The least slope of a frame's edge, in parts of the full contrast a pixel.
  std::optional<Border> border;     ///< Whether bodies that reach the border are kept.
};

/// Whether a traced body is kept, or else why it is dropped.
enum class Verdict : std::uint8_t {
  kept,
  small,      ///< Its area is below the least.
  blurred,    ///< It is out of focus.
  at_border,  ///< The image's border cuts it.
  apparatus,  ///< It is lettering, or a sliver along the apparatus.
};

struct TracedBody {
  Outline outline;                    ///< The outer contour, in pixels.
  float label = 0;                    ///< Its value in a label image, and the high value of a mask.
  bool touches_border = false;        ///< Whether a point of the outline lies on the image's border.
  Verdict verdict = Verdict::kept;    ///< Whether it is kept.
  std::vector<std::uint8_t> contact;  ///< Empty, or as in ShapeView.
  std::vector<Outline> holes;         ///< The contours directly inside the outline.
};

struct Tracing {
  ImageKind kind;                  ///< What the image was taken for.
  Box bounds;                      ///< The outer edges of the pixels that were looked at.
  std::vector<TracedBody> bodies;  ///< By label, then from the top. Those that were dropped too.
  std::optional<Shape> apparatus;  ///< Set for the frames of one scene, even if there is none.
};

/// Finds the outlines of the bodies in an image, to a fraction of a pixel. Pinholes are filled, and so is
/// every hole in a camera frame, where it is glare.
/// Throws InputError if a value is not finite, or an option is out of range.
[[nodiscard]] Tracing trace_image(const Image& image, const TraceOptions& options = {});

}  // namespace shrom::geometry
