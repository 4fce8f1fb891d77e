#pragma once

#include <shrom/geometry/tracing.hpp>

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// How some frames of a film are lit. Brightness here is blurred, counts from the darkest point of the film, and is
/// turned so that bodies are dark.
struct Lighting {
  bool is_one_scene = false;  ///< Whether most of each frame is like the others. If not, nothing else is set.
  bool moves = false;         ///< Whether some pixels darken. If not, what follows is incomplete.

  Polarity polarity = Polarity::dark;  ///< Of the bodies in the frames as they are given.
  float black = 0.0F;                  ///< The given grey that brightness counts from.
  double noise = 0.0;                  ///< The standard deviation of a pixel before the blur.
  std::vector<Image> frames;           ///< The samples, with the lamp's flicker taken out.
  Image light;                         ///< The brightness of each pixel when no liquid covers it, if that ever happens.
  Image background;                    ///< The same without the apparatus. It varies slowly.
  float typical = 0.0F;                ///< The usual brightness of the background.
  float transmittance = 0.0F;          ///< The share of the light that the bodies let through.

  Lighting(std::span<const MatrixViewF> samples, std::optional<Polarity> asked);

  [[nodiscard]] Image brightness(const MatrixViewF& frame) const;
  /// How strong the lamp is in a frame, by its brightness.
  [[nodiscard]] float gain(const Image& frame) const;
  /// The share of the light at an edge that lies `level` of the way from the bodies to the background.
  [[nodiscard]] float edge(float level) const { return transmittance + level * (1 - transmittance); }
};

}  // namespace shrom::geometry
#pragma GCC visibility pop
