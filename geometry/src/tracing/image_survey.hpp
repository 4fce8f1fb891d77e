#pragma once

#include <shrom/geometry/tracing.hpp>

// What an image shows about itself, so that it can be traced without options.

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

struct ImageSurvey {
  float low;                   ///< The least value.
  float high;                  ///< The greatest value.
  double noise;                ///< The standard deviation of a pixel.
  ImageKind kind;              ///< What it looks like.
  bool has_fractions = false;  ///< Whether its values are those of a volume fraction.
};

/// Throws InputError, naming the pixel, if a value is not finite.
void check_finite(const MatrixViewF& image);

/// The standard deviation of a pixel.
[[nodiscard]] double pixel_noise(const MatrixViewF& image);

/// A kind that is `known` saves guessing it. The noise is then measured only in a camera frame.
[[nodiscard]] ImageSurvey survey_image(const MatrixViewF& image, std::optional<ImageKind> known = std::nullopt);

/// The value on the edges of a mask or field: zero for a level set, and else halfway.
[[nodiscard]] float edge_level(const ImageSurvey& survey);

/// The value between the objects of a label image. It is the lowest, if that is not above zero or fills most of the
/// border.
[[nodiscard]] float label_background(const MatrixViewF& image, const ImageSurvey& survey);

/// The bodies of a mask or field lie above the level, unless most of the border does.
[[nodiscard]] Polarity mask_polarity(const MatrixViewF& image, const ImageSurvey& survey, float level);

/// The bodies of a frame lie where its sharp edges lead away from the background, whatever the light.
[[nodiscard]] Polarity frame_polarity(const Image& smooth);

}  // namespace shrom::geometry
#pragma GCC visibility pop
